// Each setting and file that means something else today is rewritten into one that still means what
// it did. Today's readers then give the old question.
//
// Such folders have one of three readings. 1 hashed every seed that was no number. 2 found the seed
// in a pasted reply, link or list. 3 also swept an option that was given twice, where the others
// took its last value.
#include "record/migration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/list_file.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "experiment/seed_list.hpp"
#include "experiment/sightings.hpp"
#include "experiment/yaml.hpp"
#include "query/seeds.hpp"
#include "record/folder.hpp"
#include "record/questions.hpp"

namespace slimelab::host {
namespace {

/// Returns whether it has dropped a value, from these settings or from their cases.
bool keep_last_options(Value& settings) {
  bool has_changed = false;
  for (Value& item : settings.items) {
    if (item.key == "cases") has_changed |= keep_last_options(item);
    if (item.key != "option" && item.key != "options") continue;
    Value alone{.kind = Value::Kind::kMap, .items = {item}};
    alone.items[0].key = "option";
    const std::vector<OptionSetting> options = read_options(alone);
    item = {.kind = Value::Kind::kMap, .key = item.key};
    for (const auto& [location, name, text] : options)
      item.set({Value::Kind::kText, location, name, text});
    has_changed |= item.items.size() < options.size();
  }
  return has_changed;
}

/// A line ended at its line break, even in quotes.
std::vector<Line> lines_then(const std::string& text, const std::string& source) {
  std::vector<Line> lines = lines_of(text, source);
  std::erase_if(lines, [](const Line& line) { return line.text.find_first_of("#;") == 0; });
  return lines;
}

/// Blank cells were dropped.
std::string weights_then(const std::string& text) {
  std::string rows;
  for (const Line& line : lines_of(text, "")) {
    for (const Line& row : line.text[0] == ';' ? std::vector<Line>() : drawing_lines(line.text, ""))
      rows += joined(split(row.text, ", \t"), " ") +
              (row.text.find(',') != std::string::npos ? ",\n" : "\n");
  }
  return rows;
}

/// A line had one place, in chunks. Its blank cells were dropped, and a column y was passed over.
std::string chunks_then(const std::string& text) {
  const std::vector<Line> lines = lines_then(text, "");
  std::string list;
  if (const auto rows = named_rows(lines, {"x", "z"})) {
    for (const auto& [location, cells] : *rows) {
      list += cells.at("x") + ',' + cells.at("z");
      for (const auto& [name, cell] : cells)
        list += name.find("slime") != std::string::npos && !cell.empty() ? ',' + cell : "";
      list += '\n';
    }
    return list;
  }
  for (const Line& line : lines) {
    const std::string bare = line.text.substr(0, line.text.find('#'));
    const std::vector<std::string> fields = split(bare.substr(0, bare.find(';')), ", \t\"()[]");
    list += joined(fields.size() == 1 ? split(bare, "; \t\"") : fields, ",") + '\n';
  }
  return list;
}

class OldReader {
 public:
  OldReader(int reading, Inputs& inputs) : reading_(reading), inputs_(inputs) {}

  /// Takes the settings of one case.
  void rewrite(Value& settings) {
    const Value* mask = settings.find("mask");
    const Value* edition = settings.find("edition");
    const bool is_farm =
        settings.find("farm") || (inputs_.command == "run" && !settings.find("largest") &&
                                  !find_in_group(settings, Group::kPattern));
    if (is_farm && edition && lower(trim(edition->text())) == "bedrock" &&
        !settings.find("outer") &&
        (!mask || (mask->is_text() && lower(trim(mask->scalar)) == "blocks")))
      settings.set("outer", "128");
    for (Value& item : settings.items) rewrite_item(item, item.key);
  }

 private:
  /// `role` is the key that says what kind of value this is.
  void rewrite_item(Value& value, const std::string& role) {
    for (Value& item : value.items) {
      const bool is_file = value.is_map() && item.key == "file";
      rewrite_item(item, is_file && role == "seed" ? "seed-file"
                         : is_file                 ? role + "-file"
                         : value.is_map()          ? item.key
                                                   : role);
    }
    if (!value.is_text()) return;
    if (role == "seed" && is_hashed({value.location, trim(value.scalar)}))
      value = under("text", value);
    if (role == "weights") value.scalar = weights_then(value.scalar);
    if (role == "seed-file")
      replace_file(
          value, [&](const std::string& text) { return seeds_then(text); }, ".txt");
    if (role == "chunks") replace_file(value, chunks_then);
    if (role == "mask-file" || role == "weights-file") replace_file(value, weights_then);
    // A file won over the mask spawn, but not over the others.
    if (role == "mask" && value.scalar != "blocks" && value.scalar != "chunks" &&
        inputs_.has_file(value)) {
      replace_file(value, weights_then);
      value = under("file", value);
    }
  }

  static Value under(const char* key, Value value) {
    Value map{.kind = Value::Kind::kMap,
              .location = value.location,
              .key = std::exchange(value.key, key)};
    map.items = {std::move(value)};
    return map;
  }

  /// Has `name` lead to a rewritten copy, in a folder of its own, as its last part may name a mask.
  void replace_file(Value& name, const std::function<std::string(const std::string&)>& rewrite,
                    const char* ending = "") {
    if (!inputs_.has_file(name)) return;
    const std::string text = inputs_.text_of(name, SIZE_MAX);
    if (*ending == '\0' && json_in(text, name.scalar)) return;
    name.scalar = fmt::format("migrated {}/{}{}", ++copies_, name.scalar, ending);
    name.is_override = false;
    inputs_.files[name.scalar] = rewrite(text);
  }

  /// What is refused today was hashed, or there would be no run.
  bool is_hashed(const Line& seed) const try {
    return seeds_pasted_in(seed) && reading_ == 1;
  } catch (const BadInput&) {
    return true;
  }

  std::string seeds_then(const std::string& text) const {
    std::vector<Line> lines = lines_then(text, "");
    if (reading_ > 1) {
      std::erase_if(lines, [](const Line& line) {  // a Bedrock server's settings passed for Java's
        return std::ranges::any_of(std::array{"sep=", "```", "server-portv6", "tick-distance"},
                                   [&](const char* start) { return line.text.starts_with(start); });
      });
    }
    Notes notes;
    SeedList seeds(notes);
    if (const auto pasted = reading_ > 1 ? seeds_pasted_as_file(lines) : std::nullopt) {
      for (const Line& seed : *pasted) seeds.add_text(seed);
    } else if (const auto rows = named_rows(lines, {"seed"})) {
      for (const auto& [location, cells] : *rows) {
        const Line cell{location, cells.at("seed")};
        for (const Line& seed :
             (is_hashed(cell) ? std::nullopt : seeds_pasted_in(cell)).value_or(std::vector{cell}))
          seeds.add_text(seed);
      }
    } else {
      for (const Line& line : lines) {
        const std::string spaced = replaced(line.text, "\t", " ");
        const Line bare{line.location,
                        trim(line.text.substr(0, std::min(spaced.find(" #"), spaced.find(" ;"))))};
        line.text[0] != '"' && is_hashed(bare) ? seeds.add_text(bare) : seeds.add_file_line(line);
      }
    }
    return replaced(seeds_key(seeds.merged({})), "|", "\n");
  }

  int reading_;
  Inputs& inputs_;
  int copies_ = 0;
};

}  // namespace

Inputs migrated(Inputs inputs, int reading, const fs::path& folder) {
  auto [written, overrides] = parse_inputs(inputs, folder / kExperimentFile);
  if (reading < 3 && keep_last_options(written)) inputs.experiment = yaml_text(written);
  if (reading < 3 && keep_last_options(overrides)) inputs.overrides = yaml_text(overrides);

  // Squares went on beyond the world border, so nothing is fitted in the world.
  const auto read = [reading](Value settings, const std::vector<Value>& regions, Reading from,
                              const TakeQuestion& take) {
    Inputs rewritten = from.inputs;
    OldReader(reading, rewritten).rewrite(settings);
    read_questions(settings, regions, {rewritten, from.notes},
                   [&](DraftQuestion draft) { take(std::move(draft.question)); });
  };
  Notes notes;
  inputs.questions = questions_text(experiment_of(
      written, overrides, inputs, resolve_cases(written, overrides, {inputs, notes}, read)));
  return inputs;
}

// Format 1 has them as they lie in memory.
std::optional<PackedHits> migrated_hits(const std::string& bytes, int64_t format) {
  if (format != 1 || bytes.size() % sizeof(Hit) != 0 ||
      bytes.size() / sizeof(Hit) > PackedHits::kMost)
    return std::nullopt;
  std::vector<Hit> hits(bytes.size() / sizeof(Hit));
  bytes.copy(reinterpret_cast<char*>(hits.data()), bytes.size());
  return PackedHits(hits);
}

// A sample showed only in the parts that had run. The one axis was the tile, at the end of a label.
void migrate(CaseRecord& stored, bool has_coverage, bool has_axes) {
  for (ScannerResult& result : stored.results) {
    for (Sample& sample :
         !has_coverage && result.parts_run < result.parts ? result.samples : std::span<Sample>()) {
      sample.coverage = {Coverage::End::kSample, 1.0 * result.parts_run / result.parts};
      if (stored.coverage.is_complete()) stored.coverage = sample.coverage;
    }
    if (has_axes || !result.plugin() || !result.plugin()->options.contains("tile")) continue;
    const Axes tile = {{"tile", result.plugin()->options.at("tile")}};
    if (result.label.ends_with(axes_text(tile))) result.axes = tile;
  }
}

}  // namespace slimelab::host
