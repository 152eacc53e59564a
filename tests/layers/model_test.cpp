// Random whole questions, from their settings to their rows, against the model of the manual. Each
// feature that changes an answer belongs here. SLIMELAB_TEST_QUESTIONS=FIRST,COUNT asks others.
#include "support/model.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "slimelab/lab.hpp"
#include "support/catch.hpp"

namespace slimelab::test::model_test {
namespace {

class RandomQuestion {
 public:
  explicit RandomQuestion(uint64_t number) : random_(number) {
    const bool is_farm = between(0, 2) != 0;
    is_farm ? choose_farm() : choose_pattern();
    choose_seeds_and_region();
    if (is_farm) choose_farm_limits();
    if (is_farm && !farm_.best && (farm_.frontier = sometimes())) set("frontier", "true");
    const size_t keep = pattern_.nearest.value_or(farm_.best.value_or(0));
    if (keep != 0 && keep * where_.seeds.size() < 1'000'000 && (per_seed_ = sometimes()))
      set("per-seed", "true");
    set("device", "cpu");
    set("scanner", one_of<std::string>({"auto", "auto", "auto", "direct", "density"}));
    set("threads", fmt::format("{}", between(1, 2)));
  }

  Settings settings;
  std::string text;
  bool only_counts = false;

  /// Whether its answer has every hit, or every position within its limit.
  bool lists_all() const {
    return is_farm() ? farm_.all_positions && farm_.limit && !farm_.best && !farm_.frontier
                     : !pattern_.nearest;
  }

  bool is_farm() const { return !farm_.mask.empty(); }
  std::vector<model::Hit> answer() const {
    if (per_seed_) return is_farm() ? where_.per_seed(farm_) : where_.per_seed(pattern_);
    return is_farm() ? farm_.answer(where_) : pattern_.answer(where_);
  }

 private:
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random_() % (most - least + 1));
  }
  bool sometimes() { return between(0, 2) == 0; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, choices.size() - 1)];
  }

  void set(const std::string& key, const std::string& value) {
    settings.push_back({key, value});
    text += fmt::format(" --{} '{}'", key, value);
  }
  void set(const std::string& key, int64_t value) { set(key, std::to_string(value)); }

  void set_list(const std::string& key, const std::vector<std::string>& values) {
    settings.push_back({key, SettingValue::list({values.begin(), values.end()})});
    for (const std::string& value : values) text += fmt::format(" --{} '{}'", key, value);
  }

  void choose_pattern() {
    std::vector<std::string> drawings;
    for (int64_t count = sometimes() ? between(2, 3) : 1; count > 0; --count) {
      const int64_t width = between(1, 3);
      const int64_t height = between(1, 3);
      std::string drawing;
      model::Weights weights;
      for (int64_t i = 0; i < width * height; ++i) {
        const char cell = "#.#..??"[between(0, i == 0 ? 1 : 6)];
        drawing += (i > 0 && i % width == 0 ? "/" : "") + std::string(1, cell);
        if (cell != '?') weights[{i % width, i / width}] = cell == '#' ? 1 : -1;
      }
      if (std::ranges::count(drawings, drawing) > 0) continue;  // a stencil is searched for once
      drawings.push_back(drawing);
      pattern_.stencils.push_back(weights);
      reach_ = {0, 0, std::max(reach_[2], width - 1), std::max(reach_[3], height - 1)};
    }
    set_list("any-of", drawings);
    if (sometimes()) set("mismatches", pattern_.mismatches = 1);
    if (between(0, 1) == 0) {
      set("nearest", *(pattern_.nearest = one_of({1, 2, 3, 7, 40, 5000})));
    } else if (sometimes()) {
      only_counts = true;
      set("count", "true");
    }
  }

  void choose_farm() {
    if (sometimes()) {
      const int64_t outer = one_of<int64_t>({between(1, 9), 16, 17, between(10, 36)});
      const int64_t y = sometimes() ? between(0, outer - 1) : 0;
      const int64_t inner = between(0, 1) == 0 ? outer - 1 : between(0, outer - 1);  // thin, or any
      farm_.set_ring(inner, outer, y);
      if (farm_.mask.empty()) return choose_farm();
      set("inner", inner);
      set("outer", outer);
      set("y-offset", y);
      reach_.fill((outer + 15) / 16);
      return;
    }
    const int64_t width = between(1, 5);
    const int64_t height = between(1, 5);
    const bool is_weighted = sometimes();
    std::string rows;
    for (int64_t i = 0; i < width * height; ++i) {
      const int64_t weight = !is_weighted ? 1 : i == 0 ? one_of({-2, 1, 256}) : between(-3, 3);
      farm_.mask[{i % width - width / 2, i / width - height / 2}] = {weight};
      rows += fmt::format("{}{}", i == 0 ? "" : i % width == 0 ? "], [" : ", ", weight);
    }
    set("mask", is_weighted ? "[[" + rows + "]]" : fmt::format("{}x{}", width, height));
    reach_ = {width / 2, height / 2, (width - 1) / 2, (height - 1) / 2};
  }

  void choose_seeds_and_region() {
    const bool has_many_seeds = between(0, 4) == 0;
    const int64_t most_side = has_many_seeds ? 3 : one_of({4, 20, 45, 110});
    where_.width = between(1, most_side);
    where_.height = between(1, most_side);
    const auto start = [&](int64_t length, int64_t before, int64_t after) {
      return one_of<int64_t>({between(-60, 10), between(-1'000'000, 1'000'000),
                              INT32_MIN + before + between(0, 2),
                              INT32_MAX - after - length + 1 - between(0, 2)});
    };
    set("x0", where_.x0 = start(where_.width, reach_[0], reach_[2]));
    set("z0", where_.z0 = start(where_.height, reach_[1], reach_[3]));
    set("width", where_.width);
    set("height", where_.height);

    std::set<int64_t> seeds;
    std::vector<std::string> ranges;
    for (int64_t count = sometimes() ? 2 : 1; count > 0; --count) {
      const int64_t more = has_many_seeds ? between(0, 1500) : sometimes();
      const auto first = one_of<int64_t>(
          {between(-1500, 9), static_cast<int64_t>(random_()) / 2, INT64_MIN, INT64_MAX - more});
      for (int64_t i = 0; i <= more; ++i) seeds.insert(first + i);
      ranges.push_back(fmt::format("{}..{}", first, first + more));
    }
    set_list("seed", ranges);
    where_.seeds.assign(seeds.begin(), seeds.end());
  }

  void choose_farm_limits() {
    if ((farm_.fewest = sometimes())) set("fewest", "true");
    if ((farm_.all_positions = sometimes())) set("all-positions", "true");
    if (between(0, 1) == 0) {
      const int64_t usual = farm_.position(where_.seeds[0], where_.x0, where_.z0).score;
      farm_.limit =
          one_of<int64_t>({usual, usual + between(-2, 2), 0, -5000, 5000, between(-3, 300)});
      set(farm_.fewest ? "at-most" : "at-least", *farm_.limit);
    }
    if (between(0, 1) == 0) set("best", *(farm_.best = one_of({1, 2, 3, 5, 30, 400})));
  }

  std::mt19937_64 random_;
  model::Where where_{};
  model::Pattern pattern_;
  model::Farm farm_;
  bool per_seed_ = false;
  std::array<int64_t, 4>
      reach_{};  ///< the chunks of the stencil to the west, north, east and south
};

}  // namespace

TEST_CASE("random questions get the answers that the manual defines") {
  uint64_t first = 0;
  uint64_t count = 400;
  if (const char* asked = std::getenv("SLIMELAB_TEST_QUESTIONS"))
    std::sscanf(asked, "%lu,%lu", &first, &count);
  Lab lab;
  uint64_t with_rows = 0;
  uint64_t counted = 0;
  for (uint64_t number = first; number < first + count; ++number) {
    const RandomQuestion question(number);
    INFO("question " << number << ": slimelab " << (question.is_farm() ? "farm" : "find")
                     << question.text);
    const Result result =
        question.is_farm() ? lab.farm(question.settings) : lab.find(question.settings);
    std::vector<model::Hit> rows;
    for (const Row& row : result.hits())
      rows.push_back(
          {row.seed, row.x, row.z, row.score, row.block_x(), row.block_z(), row.stencil});
    const std::vector<model::Hit> wanted = question.answer();
    REQUIRE(result.count() == wanted.size());
    REQUIRE((question.only_counts || rows == wanted));
    with_rows += !wanted.empty();
    if (!question.lists_all()) continue;

    const std::string by = std::array{"seed", "stencil", "score"}[counted++ % 3];
    INFO("counted by " << by);
    Settings settings = question.settings;
    settings.push_back({"count-by", by});
    const Result counts = question.is_farm() ? lab.farm(settings) : lab.find(settings);
    std::map<int64_t, int64_t> left;
    for (const model::Hit& hit : wanted)
      ++left[by == "seed" ? hit.seed : by == "score" ? hit.score : hit.stencil];
    for (const Count& row : counts.counts()) left[row.key] -= row.count;
    for (const auto& [key, number] : left) REQUIRE(number == 0);
  }
  CHECK(counted >= count / 6);
  CHECK(with_rows > count / 2);
}

}  // namespace slimelab::test::model_test
