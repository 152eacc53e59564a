#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "draw/chunk_map.hpp"
#include "experiment/commands.hpp"
#include "experiment/keys.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/readers.hpp"
#include "experiment/seed_list.hpp"
#include "experiment/value.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "query/question.hpp"
#include "query/site_survey.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {
using namespace host;
namespace {

bool has_extent(const Value& flags) {
  return flags.find("radius") || flags.find("radius-blocks") || flags.find("width");
}

Question read_place(Value flags, Inputs& inputs, const Context& context) {
  if (!find_in_group(flags, Group::kPattern)) flags.set({.kind = Value::Kind::kMap, .key = "farm"});
  if (!has_extent(flags)) flags.set("radius", "0");

  const Experiment experiment = read_experiment(flags, {.kind = Value::Kind::kMap}, inputs);
  note(context, experiment.notes);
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

constexpr std::string_view kStart = R"(name="slimelab-start" content=")";

/// Only numbers and words of our own go into it, so nothing needs an escape.
std::string address_of(const Question& question, const Value& flags, const Game& game) {
  std::string address =
      question.rule.is_bedrock ? "edition=bedrock" : fmt::format("seed={}", question.seeds[0]);
  if (question.rule.salt != kDefaultSalt)
    address += fmt::format("&slime-salt={}", question.rule.salt);
  if (question.terrain) address += "&game-version=" + question.terrain->version.text();
  if (question.terrain && question.terrain->has_large_biomes) address += "&large-biomes=true";

  if (question.terrain && question.terrain->only_biome)
    address += fmt::format("&biome={}", name_of(*question.terrain->only_biome));
  for (const char* key : {"simulation-distance", "spawn-range", "despawn-range", "slime-height"}) {
    if (const Value* value = game.facts.find(key))
      address += fmt::format("&{}={}", key, try_number(value->text()).value_or(0));
  }
  const Point block = question.center_block.value_or(
      Point{question.center.x * kBlocksPerChunk, question.center.z * kBlocksPerChunk});
  constexpr double kViewPixels = 700;
  const auto side = static_cast<double>(std::max(question.region.width, question.region.height) *
                                        kBlocksPerChunk);
  const int zoom = std::min(std::ilogb(kViewPixels / side), 0);
  address += fmt::format("&player={0},{1}&view={0},{1},{2}", block.x, block.z, zoom);

  for (const Value& flag : flags.items) {
    if (flag.key == "pattern" || flag.key == "n" ||
        std::ranges::count(keys_of({Group::kFarm}), flag.key, &Key::name) != 0)
      flag.fail("a page opens at a place; draw patterns and choose masks on the page itself");
  }
  return address;
}

/// A copy that opens at the question's centre, in its world. `flags` are those that it was read
/// from.
std::string web_page_at(const Question& question, const Value& flags, const Game& game) {
  if (question.seeds.size() > 1) throw BadInput("a page shows one world; give one seed");
  const std::string address = replaced(address_of(question, flags, game), "&", "&amp;");
  const fs::path file = installation_root() / "web/slimelab.html";
  if (!exists(file))
    throw std::runtime_error(fmt::format("there is no {}; ./dev web builds it", file.string()));
  std::string page = read_file(file, 16 * kMebibyte);
  const size_t start = page.find(kStart);
  if (start == std::string::npos) throw std::runtime_error(file.string() + " is damaged");
  return page.insert(start + kStart.size(), address);
}

}  // namespace

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all commands are a Lab's
Map Lab::map(const Settings& settings, const Context& context, PrintStyle style) {
  const Value flags = checked_settings("map", settings);
  const Value* out = flags.find("out");
  const std::string format = picture_format(flags.find("format"), out);
  Inputs inputs{"map", "", "", {}, fs::path()};
  const Question question = read_place(without_controls(flags), inputs, context);
  // A page may open on more chunks than a picture can hold.
  const ChunkMap chunks = format == "html"
                              ? ChunkMap{.caption = world_text(question.seeds[0], question.rule)}
                              : map_at(question, flags, inputs);
  Notes said;
  const auto draw = [=, game = read_game(flags, {inputs, said}),
                     in_colour = !out && style.colour](const std::string& form) {
    parse_choice({}, "a map's format", form, {"text", "svg", "png", "html"});
    return form == "html"  ? web_page_at(question, flags, game)
           : form == "svg" ? picture_of(chunks).svg()
           : form == "png" ? picture_of(chunks).png()
                           : terminal_map(chunks, in_colour);
  };
  if (out != nullptr) {
    if (fs::exists(out->text()))
      out->fail(out->text() + " already exists, and slimelab overwrites nothing");
    write_file(out->text(), draw(format));
    note(context, fmt::format("{}\nWrote {}.", chunks.caption, out->text()));
  }
  const auto [x0, z0, width, height] = chunks.view;
  return {x0, z0, width, height, chunks.slime(), chunks.caption, format, draw};
}

}  // namespace slimelab
