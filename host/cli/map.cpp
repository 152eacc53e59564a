#include <fmt/format.h>

#include <iostream>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "cli/web_page.hpp"
#include "draw/chunk_map.hpp"
#include "experiment/read_experiment.hpp"
#include "query/site_survey.hpp"

namespace slimelab::host {
namespace {

bool has_extent(const Value& flags) {
  return flags.find("radius") || flags.find("radius-blocks") || flags.find("width");
}

Question read_place(Value flags, Inputs& inputs) {
  if (!find_in_group(flags, Group::kPattern)) flags.set({.kind = Value::Kind::kMap, .key = "farm"});
  if (!has_extent(flags)) flags.set({Value::Kind::kText, {}, "radius", "0"});

  const Experiment experiment = read_experiment(flags, {.kind = Value::Kind::kMap}, inputs);
  for (const std::string& line : experiment.notes) print_note(line);
  if (experiment.cases.size() > 1) throw BadInput("a map shows one place and one pattern");
  const Question& question = experiment.cases[0].question;
  if (const auto cause = question.why_moot()) throw BadInput("there is nothing to draw. " + *cause);
  return question;
}

/// The candidates of `recover` count less for each mismatch.
std::vector<WeighedSeeds> weighed_seeds(const Question& question, const Value& flags,
                                        Inputs& inputs) {
  const Value* file = flags.find("seed-file");
  const std::vector<Candidate> candidates =
      file && file->is_text() ? candidates_in(inputs.text_of(*file, SIZE_MAX), file->text())
                              : std::vector<Candidate>();
  if (candidates.size() == question.seeds.size()) return weighed(candidates);
  return {{question.seeds}};
}

ChunkMap map_at(const Question& question, const Value& flags, Inputs& inputs) {
  const bool has_pattern = question.pattern() != nullptr;
  if (has_pattern && question.seeds.size() > 1)
    throw BadInput("a map of several seeds shows each chunk's odds, and takes no pattern");
  refuse_too_large_a_map(question.region);

  const Point block = question.center_block.value_or(
      Point{question.center.x * kBlocksPerChunk, question.center.z * kBlocksPerChunk});
  const Row corner{question.seeds[0],
                   static_cast<int32_t>(question.center.x),
                   static_cast<int32_t>(question.center.z),
                   0,
                   0,
                   block_in_chunk(block.x, block.z)};
  ChunkMap map =
      map_of(question, has_pattern ? corner : row_at_block(question, corner.seed, block));
  if (has_extent(flags)) map.view = question.region;
  if (question.seeds.size() == 1) return map;
  ChunkMap odds =
      map_of(ChunkOdds(weighed_seeds(question, flags, inputs), map.view, question.rule, {}));
  odds.player = map.player;
  odds.ring = map.ring;
  return odds;
}

std::string picture_format(const Value* format, const Value* out) {
  if (format != nullptr) return format->choice({"text", "svg", "png", "html"});
  if (out == nullptr) return "text";
  const std::string ending = lower(fs::path(out->text()).extension().string());
  if (ending != ".svg" && ending != ".png" && ending != ".html")
    out->fail("the file's name must end in .html, .svg or .png");
  return ending.substr(1);
}

int draw_map(const Arguments& arguments) {
  const Value flags = value_of(arguments.flags);
  const Value* out = flags.find("out");
  const std::string format = picture_format(flags.find("format"), out);
  Inputs inputs{"map", "", "", {}, fs::path()};
  const Question question = read_place(without_controls(flags), inputs);
  const ChunkMap map = format == "html"
                           ? ChunkMap{.caption = world_text(question.seeds[0], question.rule)}
                           : map_at(question, flags, inputs);
  std::vector<std::string> said;
  const std::string bytes = format == "html"
                                ? web_page_at(question, flags, read_game(flags, {inputs, said}))
                            : format == "svg" ? picture_of(map).svg()
                            : format == "png" ? picture_of(map).png()
                                              : terminal_map(map, !out && output_style().colour);
  if (out == nullptr) {
    std::cout << bytes;
    return kDone;
  }
  if (fs::exists(out->text()))
    out->fail(out->text() + " already exists, and slimelab overwrites nothing");
  write_file(out->text(), bytes);
  print_note(fmt::format("{}\nWrote {}.", map.caption, out->text()));
  return kDone;
}

}  // namespace

Command map_command() {
  using enum Group;
  return {
      "map",
      "",
      "Draw the chunks around a place, with a farm's ring or a pattern, or their odds over "
      "many seeds",
      "slimelab map --seed 0 --center-block 0,0 --out spawn.png",
      keys_of({kGame},
              {"seed", "seed-text", "seed-file", "center", "center-block", "x0", "z0", "width",
               "height", "pattern", "n", "mask", "floors", "stand", "inner", "outer", "y-offset"},
              {{kRun, "radius", "R", "chunks to show each way (default: enough for the mask)"},
               {kRun, "radius-blocks", "R", "the same in blocks"},
               {kRun, "format", "text|svg|png|html", "the form of the picture (default: by --out)"},
               {kRun, "out", "FILE", "write the picture, or the web page, to a new file"}}),
      draw_map};
}

}  // namespace slimelab::host
