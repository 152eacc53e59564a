#include "check/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"
#include "experiment/seed_list.hpp"
#include "query/goal.hpp"
#include "query/pattern.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/refinements.hpp"

namespace slimelab::host::check {
namespace {

class TrialReader {
 public:
  explicit TrialReader(SourceLocation location) : location_(std::move(location)) {}

  Trial read(const std::string& text) {
    for (const std::string& word : split(text, " ")) read_word(word);
    trial_.query.seeds = trial_.query.seeds.under(rule_);
    const Query& query = trial_.query;
    require(query.seeds.size() != 0 && area(query.region) != 0 && !query.stencils.empty(),
            "a query needs seeds=, region= and stencil=");
    for (const Stencil& s : query.stencils) {
      require(query.region.x0 + query.region.width + s.width - 2 <= INT32_MAX &&
                  query.region.z0 + query.region.height + s.height - 2 <= INT32_MAX,
              "a stencil reaches past the end of int32");
    }
    const bool is_for_groups = std::ranges::any_of(query.stencils, &Stencil::is_for_groups);
    require(!is_for_groups || (query.stencils.size() == 1 && !query.count_only),
            "groups= takes neither stencil= nor count");
    require(!is_for_groups || covers(kInt32Plane, grown(query.region, ShapeGoal::kMargin)),
            "a region for groups lies 64 chunks inside int32");
    require(int64_t{query.stencil().threshold} + trial_.raise <=
                (is_for_groups ? INT32_MAX : query.stencil().highest_score()),
            "the threshold is raised above the highest score");

    require(trial_.count_by == CountBy::kNothing || (query.count_only && is_small(query)),
            "by= takes a small query with the word count");
    for (Hit& hit : trial_.known) {
      require(lies_in(query, hit), "a hit lies outside the query");
      hit.score = reference::score(query.stencils[hit.stencil], hit.seed, hit.x, hit.z, rule_);
    }
    return trial_;
  }

 private:
  void require(bool holds, const std::string& cause) const {
    if (!holds) throw BadInputAt(location_, cause);
  }

  /// Exactly `count` numbers between commas.
  template <class Number = int32_t>
  std::vector<Number> numbers(const std::string& text, size_t count,
                              Number most = INT32_MAX) const {
    std::vector<Number> values;
    for (const std::string& field : split(text, ",")) {
      values.push_back(parse_integer(location_, "a number", field, INT32_MIN, most));
    }
    require(values.size() == count,
            fmt::format("{} must be {}", in_quotes(text), counted(count, "number")));
    return values;
  }

  void read_word(const std::string& word) {
    const std::string key = word.substr(0, word.find('='));
    const std::string value = word.substr(std::min(key.size() + 1, word.size()));
    if (key == "seeds") {
      read_seeds(value);
    } else if (key == "region") {
      read_region(value);
    } else if (key == "stencil") {
      read_stencil(split(value, "/"));
    } else if (key == "groups") {
      trial_.query.stencils.push_back(Stencil::for_groups(
          static_cast<int32_t>(parse_integer(location_, key, value, 1, kMostCells))));
    } else if (key == "raise") {
      trial_.raise = parse_integer(location_, key, value, 0, INT32_MAX);
    } else if (key == "salt") {
      rule_ = {numbers(value, 1)[0]};
    } else if (word == "bedrock") {
      rule_ = {.is_bedrock = true};
    } else if (key == "by") {
      trial_.count_by = parse_count_by(location_, key, value);
    } else if (key == "hit") {
      const std::string seed = value.substr(0, value.find(','));
      const auto n = numbers(value.substr(seed.size()), 3);
      trial_.known.push_back({parse_integer(location_, "a seed", seed, INT64_MIN, INT64_MAX), n[0],
                              n[1], 0, static_cast<uint32_t>(n[2])});
    } else if (word == "refined") {
      trial_.is_refined = true;
    } else {
      require(word == "count" || word == "again", "a query has no word " + in_quotes(word));
      (word == "count" ? trial_.query.count_only : trial_.again) = true;
    }
  }

  /// A side may be as long as int32 has numbers.
  void read_region(const std::string& text) {
    const auto n = numbers<int64_t>(text, 4, int64_t{1} << 32);
    require(n[2] > 0 && n[3] > 0, "the region is empty");
    trial_.query.region = {n[0], n[1], n[2], n[3]};
  }

  void read_seeds(const std::string& text) {
    Notes notes;
    SeedList seeds(notes);
    for (const std::string& range : split(text, ",")) seeds.add({location_, range});
    require(notes.empty(), "the seeds must be numbers");
    trial_.query.seeds = seeds.merged(location_);
  }

  void read_stencil(const std::vector<std::string>& fields) {
    require(fields.size() >= 2 && fields.size() <= kMostCells + 1,
            "a stencil is W,H,THRESHOLD, and /DX,DZ,WEIGHT for each of 1 to 4096 cells");
    const auto head = numbers(fields[0], 3);
    Stencil stencil{head[0], head[1], {}, head[2]};
    for (size_t i = 1; i < fields.size(); ++i) {
      const auto n = numbers(fields[i], 3);
      require(contains({0, 0, stencil.width, stencil.height}, n[0], n[1]),
              "a cell lies outside its stencil");
      require(n[2] != 0 && n[2] >= -kLargestWeight && n[2] <= kLargestWeight,
              "a weight must be from -256 to 256, and not 0");
      require(i == 1 || std::pair(stencil.cells.back().dz, stencil.cells.back().dx) <
                            std::pair(n[1], n[0]),
              "cells must be distinct, and sorted by dz and then dx");
      stencil.cells.push_back({n[0], n[1], n[2]});
    }
    require(stencil.threshold <= stencil.highest_score(), "the threshold is above any score");
    require(stencil.threshold >= kLowestThreshold, "the threshold is far below any score");
    trial_.query.stencils.push_back(stencil);
  }

  SourceLocation location_;
  Rule rule_;
  Trial trial_;
};

}  // namespace

Query Trial::sent() const {
  Query own = query;
  Stencil& stencil = own.stencils.front();
  if (!is_refined || own.count_only || own.stencils.size() > 1 || stencil.lowest_score() < 0)
    return own;
  const size_t cells = stencil.cells.size();
  for (size_t i = 0; i < cells * kRefinements; ++i) {
    const size_t cell = i / kRefinements, refinement = i % kRefinements;
    const bool lacks_it = refinement != cells % kRefinements && refinement % cells == cell;
    stencil.refinements.push_back(static_cast<int16_t>(lacks_it ? 0 : stencil.cells[cell].weight));
  }
  return own;
}

bool is_small(const Query& query) {
  double cells = 0;
  for (const Stencil& stencil : query.stencils) cells += stencil.cells.size();
  return query.anchors() <= 1e6 && query.anchors() * cells <= 1e8;
}

Seeds slice_of(const Seeds& seeds, uint64_t first, uint64_t count) {
  const SeedRange ends{seeds[first], seeds[first + count - 1]};
  std::vector<SeedRange> ranges;
  for (const SeedRange& range : seeds.ranges()) {
    const SeedRange kept{std::max(range.first, ends.first), std::min(range.last, ends.last)};
    if (kept.first <= kept.last) ranges.push_back(kept);
  }
  return Seeds(std::move(ranges)).under(seeds.rule());
}

std::optional<Trial> narrowed(Trial trial) {
  Region& region = trial.query.region;
  if (trial.known.empty() || area(region) == 1) return std::nullopt;
  const Hit& hit = trial.known.front();
  const auto narrow = [](int64_t& start, int64_t& length, int64_t kept) {
    start = kept - (kept - start) / 4;
    length = ceil_div<int64_t>(length, 4);
  };
  narrow(region.x0, region.width, hit.x);
  narrow(region.z0, region.height, hit.z);
  return trial;
}

std::string trial_text(const Trial& trial) {
  const auto& [seeds, region, stencils, count_only] = trial.query;
  std::string text;
  for (const SeedRange& range : seeds.ranges()) {
    text += (text.empty() ? "seeds=" : ",") + std::to_string(range.first);
    if (range.last != range.first) text += ".." + std::to_string(range.last);
  }
  text += fmt::format(" region={},{},{},{}", region.x0, region.z0, region.width, region.height);
  for (const Stencil& s : stencils) {
    text += s.is_for_groups() ? fmt::format(" groups={}", s.threshold)
                              : fmt::format(" stencil={},{},{}", s.width, s.height, s.threshold);
    for (const Cell& c : s.cells) text += fmt::format("/{},{},{}", c.dx, c.dz, c.weight);
  }
  if (!seeds.rule().is_default())
    text += seeds.rule().is_bedrock ? " bedrock" : fmt::format(" salt={}", seeds.rule().salt);
  if (trial.raise != 0) text += fmt::format(" raise={}", trial.raise);
  if (count_only) text += " count";
  if (trial.counted_by() != CountBy::kNothing)
    text += fmt::format(" by={}", count_by_text(trial.count_by));
  if (trial.again) text += " again";
  if (trial.is_refined) text += " refined";
  for (const Hit& hit : trial.known) {
    if (is_small(trial.query) || !lies_in(trial.query, hit)) continue;
    text += fmt::format(" hit={},{},{},{}", hit.seed, hit.x, hit.z, hit.stencil);
  }
  return text;
}

Trial parse_trial(const Line& typed) {
  return TrialReader(typed.location).read(typed.text);
}

}  // namespace slimelab::host::check
