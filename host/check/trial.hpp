// One question of the conformance suite, and its form as text for `check --query`.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "plugin/plugin_info.hpp"
#include "query/counts.hpp"
#include "reference/hit.hpp"

namespace slimelab::host::check {

inline constexpr int32_t kLowestThreshold = -(1 << 24);  ///< so that no scanner's slack overflows

struct Trial {
  Query query;
  int32_t raise = 0;         ///< added to the first stencil's threshold after the query is prepared
  bool again = false;        ///< the parts run from last to first, and then twice more
  std::vector<Hit> known{};  ///< those that are hits of the query must be reported
  OptionValues options{};    ///< the suite's own, beside the user's
  CountBy count_by = CountBy::kNothing;  ///< if the query is small, and counts
  bool is_refined = false;               ///< see sent()

  /// What the scanner gets. If it is refined, a stencil that may have refinements gets some. One is
  /// the stencil itself, so that no hit may be left out, and each other lacks a cell.
  Query sent() const;

  CountBy counted_by() const { return query.count_only ? count_by : CountBy::kNothing; }

  /// The query that the parts answer.
  Query raised() const {
    Query answered = query;
    answered.stencils.front().threshold += raise;
    return answered;
  }
};

/// Whether the reference answers the whole query in a moment.
bool is_small(const Query& query);

/// `count` seeds, from the one with the index `first` on.
Seeds slice_of(const Seeds& seeds, uint64_t first, uint64_t count);

/// The trial with a quarter of each side of its region, around its first known hit. There is
/// none if it has no such hit, or only one anchor.
std::optional<Trial> narrowed(Trial trial);

/// All but the options, as words: "seeds=0..9,12 region=X0,Z0,W,H stencil=W,H,THRESHOLD/DX,DZ,
/// WEIGHT/... groups=THRESHOLD salt=N bedrock raise=N count by=KEY again refined
/// hit=SEED,X,Z,STENCIL".
std::string trial_text(const Trial& trial);

/// Throws BadInput for text of another form, or for a query that breaks the plugin contract.
Trial parse_trial(const Line& typed);

// Random numbers that are the same on every machine.

/// The standard's distributions differ between libraries, so these use the engine's bits alone.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(bits() % static_cast<uint64_t>(most - least + 1));
  }
  bool one_in(int64_t n) { return between(1, n) == 1; }

  template <class List>
  const auto& one_of(const List& list) {
    return list[bits() % list.size()];
  }

  template <class T>
  void shuffle(std::vector<T>& list) {
    for (size_t left = list.size(); left > 1; --left)
      std::swap(list[left - 1], list[bits() % left]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace slimelab::host::check
