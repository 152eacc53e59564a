// An experiment, read and checked: a list of cases, each a question with the scanners to ask.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "query/question.hpp"
#include "schedule/resources.hpp"
#include "schedule/scanner_spec.hpp"

namespace slimelab::host {

/// A scanner as the experiment names it. The catalog knows whether there is such a one.
struct ScannerRequest {
  SourceLocation location;
  std::string name;  ///< "auto", a scanner's name, or empty where `library` says it all
  fs::path library;
  std::string label;
  std::vector<std::string> devices;  ///< its own, in place of the case's
  std::vector<OptionSetting> options;
  std::string missing{};  ///< why it is skipped, if a replay has no plugin for it
};

struct ExpectedHit {
  std::optional<int64_t> seed;
  Point at;
};

struct Expectation {
  std::optional<std::vector<ExpectedHit>> hits;
  std::optional<uint64_t> count;
};

/// The most scanners, times the values of their axes, on one device of a case.
inline constexpr size_t kMostSettings = 256;

struct Case {
  std::string name;
  size_t entry = 0;  ///< of the file's `cases`, which gives it its method
  Question question;
  std::vector<ScannerRequest> scanners;
  std::vector<std::string> devices;  ///< cpu, cuda or auto; none for all that can run here
  std::vector<OptionSetting> tiles;
  std::vector<OptionSetting> options;  ///< for every scanner that has them; a name may come again
  std::vector<uint32_t> threads;       ///< if they are swept
  Resources resources;
  uint32_t warmup = 0, repeats = 1;
  bool repeats_until_sure = false;  ///< `repeats` are then the fewest
  double race_time = 30;            ///< after which that gives up
  double min_time = 0;              ///< of a round, which repeats a shorter search
  uint64_t sample = 0;
  double stop_after = INFINITY;    ///< of each round
  bool finishes_if_exact = false;  ///< in spite of that, as when a run is resumed
  uint64_t max_hits = 100'000'000;
  Expectation expect;

  static constexpr uint32_t kFewestAutoRepeats = 6, kMostAutoRepeats = 500;

  double seconds_for(const ScannerSpec& spec) const {
    return finishes_if_exact && !spec.is_best_effort ? INFINITY : stop_after;
  }

  uint32_t most_rounds() const {
    return warmup + (repeats_until_sure ? kMostAutoRepeats : repeats);
  }
};

/// Settings that steer the program, and have no bearing on the cases.
struct Controls {
  std::vector<fs::path> plugin_dirs;
  std::optional<fs::path> out;
  std::vector<fs::path> exports;
  std::string format = "table";
  bool dry_run = false, in_process = false, mpi = false;
};

struct Experiment {
  std::string name, description;
  std::vector<Case> cases;
  Controls controls;
  Notes notes;  ///< what the user should know of how the input was read

  /// If one case is for the largest shapes, all are.
  bool is_for_shapes() const { return !cases.empty() && cases[0].question.shape() != nullptr; }

  /// It is the same in all cases.
  CountBy count_by() const {
    return cases.empty() ? CountBy::kNothing : cases[0].question.count_by;
  }
};

}  // namespace slimelab::host
