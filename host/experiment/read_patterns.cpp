#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "experiment/readers.hpp"
#include "experiment/sightings.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostPatterns = 1000;

struct ReadPattern : NamedStencil {
  std::optional<Point> corner{};
};

/// The rows of a drawing: text, a list of rows, a list of lists of numbers, or {file: NAME}.
/// Weights have a `gap` between them.
std::vector<Line> rows_of(const Value& value, Inputs& inputs, const char* gap) {
  if (value.is_map()) {
    value.expect_keys({"file"});
    const Value& name = value.at("file");
    const std::string text = inputs.text_of(name, kMebibyte);
    const auto json = json_in(text, name.text());
    return json ? grid_lines(*json) : drawing_lines(text, name.text());
  }
  std::vector<Line> rows;
  for (const Value& item : value.list()) {
    std::string text;
    for (const Value& piece : item.list())
      text += (piece.text() == "true" ? "1" : piece.text() == "false" ? "0" : piece.text()) + gap;
    const bool is_block = text.find('\n') != std::string::npos && item.location.line > 0;
    for (Line& row : drawing_lines(text, item.location.source)) {
      row.location.line = item.location.line + (is_block ? row.location.line : 0);
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

ReadPattern pattern_file(const Value& name, Inputs& inputs) {
  const std::vector<Line> rows = drawing_lines(inputs.text_of(name, kMebibyte), name.text());
  return {{fs::path(name.text()).stem(), parse_pattern(rows, {name.text()})}};
}

ReadPattern chunk_file(const Value& name, Reading reading) {
  const auto [stencil, corner, were_blocks] = read_chunk_list(name, reading);
  return {{counted(stencil.cells.size(), "listed chunk"), stencil}, corner};
}

ReadPattern weighted_pattern(const Value& value, Inputs& inputs) {
  Stencil stencil = parse_weights(rows_of(value.at("weights"), inputs, " "), value.location);
  stencil.threshold = static_cast<int32_t>(
      value.at("threshold").integer(stencil.lowest_score(), stencil.highest_score()));
  return {
      {fmt::format("{}x{} weighted, at least {}", stencil.width, stencil.height, stencil.threshold),
       stencil}};
}

ReadPattern drawn_pattern(const Value& value, Inputs& inputs) {
  if (value.is_text()) {
    const bool is_drawing = value.scalar.find_first_not_of("#.?Xx/012 \n") == std::string::npos;
    if (!is_drawing && !parse_block(value.line()) &&
        (inputs.has_file(value) || lower(value.scalar).ends_with(".txt"))) {
      return pattern_file(value, inputs);
    }
  }
  const Stencil stencil = parse_pattern(rows_of(value, inputs, ""), value.location);
  return {{stencil_text(stencil), stencil}};
}

ReadPattern read_pattern(const Value& value, Reading reading) {
  Inputs& inputs = reading.inputs;
  if (!value.is_map()) return drawn_pattern(value, inputs);
  if (value.items.size() == 1 && value.items[0].kind == Value::Kind::kNull) {
    value.fail("put the pattern in quotes: YAML gives '?' and ':' meanings of its own");
  }
  value.expect_keys({"file", "rows", "chunks", "weights", "threshold", "name"});
  const Value* name = value.find("name");
  if (value.items.size() != 1U + (name != nullptr) + (value.find("weights") != nullptr)) {
    value.fail("give a pattern by one of file, rows, chunks, or weights with a threshold");
  }
  ReadPattern pattern = value.find("file")     ? pattern_file(value.at("file"), inputs)
                        : value.find("chunks") ? chunk_file(value.at("chunks"), reading)
                        : value.find("rows")   ? drawn_pattern(value.at("rows"), inputs)
                                               : weighted_pattern(value, inputs);
  if (name != nullptr) pattern.name = name->text();
  return pattern;
}

/// The patterns that each case searches for at once.
std::vector<std::vector<ReadPattern>> pattern_sets(const Value& settings, Reading reading) {
  const Value* given = nullptr;
  for (const char* key : {"pattern", "patterns", "any-of", "n", "chunks"}) {
    const Value* value = settings.find(key);
    if (value != nullptr && given != nullptr)
      value->refuse("give either {} or {}, not both", given->name(), value->name());
    if (value != nullptr) given = value;
  }
  if (given == nullptr) {
    settings.fail("a pattern is needed",
                  fmt::format("give {} or {}", key_ref("pattern"),
                              key_ref(settings.location.is_experiment_file ? "farm" : "n")));
  }
  if (given->key == "pattern") return {{read_pattern(*given, reading)}};
  if (given->key == "chunks") return {{chunk_file(*given, reading)}};
  if (given->items.size() > kMostPatterns)
    given->refuse("there are more patterns than the limit of {}", kMostPatterns);

  std::vector<std::vector<ReadPattern>> sets;
  for (Value item : given->list()) {
    if (given->key == "n") item.scalar = fmt::format("{0}x{0}", item.integer(1, kLargestDrawing));
    if (sets.empty() || given->key != "any-of") sets.emplace_back();
    sets.back().push_back(read_pattern(item, reading));
  }
  return sets;
}

void add_distinct(PatternGoal& goal, NamedStencil named) {
  const auto is_same = [&](const NamedStencil& other) { return other.stencil == named.stencil; };
  if (std::ranges::any_of(goal.stencils, is_same)) return;
  goal.stencils.push_back(std::move(named));
}

PatternGoal goal_for(std::vector<ReadPattern> patterns, const Value& settings) {
  const Value* turns = settings.find("orientations");
  const bool all_turns = turns != nullptr && turns->choice({"all", "drawn"}) == "all";
  const Value* mismatches = settings.find("mismatches");

  PatternGoal goal;
  int64_t allowed = 0;
  for (ReadPattern& pattern : patterns) {
    Stencil& stencil = pattern.stencil;
    allowed = mismatches ? mismatches->integer(0, stencil.threshold - stencil.lowest_score()) : 0;
    stencil.threshold -= static_cast<int32_t>(allowed);
    if (!all_turns) {
      add_distinct(goal, pattern);
    } else {
      for (NamedStencil& turned : orientations(stencil)) {
        add_distinct(goal, {pattern.name + " " + turned.name, std::move(turned.stencil)});
      }
    }
    if (goal.stencils.size() > kMostStencils)
      settings.refuse("a search takes {} stencils at most", kMostStencils);
  }
  goal.name =
      patterns.size() == 1 ? patterns[0].name : "any of " + counted(patterns.size(), "pattern");
  if (all_turns) goal.name += " in all orientations";
  if (allowed != 0) goal.name += fmt::format(" with up to {} wrong", allowed);
  return goal;
}

/// Whoever draws with X alone most likely takes it for slime.
void warn_if_no_slime(const ReadPattern& pattern, Notes& notes) {
  const Stencil& stencil = pattern.stencil;
  const bool has_wildcards = std::ssize(stencil.cells) < int64_t{stencil.width} * stencil.height;
  if (!has_wildcards || stencil.threshold != 0 || stencil.highest_score() != 0) return;
  notes.push_back(warning(fmt::format(
      "the pattern {} asks for no slime chunk. '#' is slime; 'X' and '?' are any chunk.",
      in_quotes(pattern.name))));
}

}  // namespace

ListedChunks read_chunk_list(const Value& name, Reading reading) {
  const std::string text = reading.inputs.text_of(name, kMebibyte);
  const auto json = json_in(text, name.text());
  ListedChunks chunks =
      chunks_of(json ? sightings_in(*json) : sightings_in(text, name.text()), name.text());
  if (chunks.were_blocks) {
    reading.notes.push_back(
        one_line(fmt::format("{} has the coordinates of blocks, which lie in {}.", name.text(),
                             counted(chunks.stencil.cells.size(), "chunk"))));
  }
  return chunks;
}

std::vector<DraftQuestion> read_patterns(const Value& settings, Reading reading) {
  const Value* nearest = settings.find("nearest");
  const Value* count = settings.find("count");
  std::vector<DraftQuestion> drafts;
  for (const std::vector<ReadPattern>& set : pattern_sets(settings, reading)) {
    for (const ReadPattern& pattern : set) warn_if_no_slime(pattern, reading.notes);
    PatternGoal goal = goal_for(set, settings);
    goal.nearest = nearest != nullptr ? nearest->integer(1, kMostKept) : 0;
    goal.count_only = count != nullptr && count->boolean();
    if (goal.count_only && nearest) count->fail("give either count or nearest, not both");
    if (const Value* by = settings.find("count-by")) {
      if (nearest) by->fail("give either count-by or nearest, not both");
      goal.count_only = true;
    }
    drafts.push_back({{std::move(goal)}, set.size() == 1 ? set[0].corner : std::nullopt});
  }
  return drafts;
}

}  // namespace slimelab::host
