// The course of a search, which find, farm, run, resume and replay share.
#pragma once

#include <cmath>

#include "record/folder.hpp"
#include "report/exports.hpp"
#include "report/results.hpp"
#include "slimelab/lab.hpp"

/// With no cases, it is that of a dry run or of an MPI rank that has only served.
struct slimelab::Result::State : host::Results {
  std::optional<std::filesystem::path> folder{};
  std::optional<std::filesystem::path>
      stored_in{};  ///< if the hits, the report and the record were written

  std::vector<std::string> write_failures{};  ///< of what was asked for, once the answer was there
  bool is_resumed = false;
  bool has_only_first_hits = false;  ///< of an archive entry

  /// Whether every case has an answer, and no scanner was at fault.
  bool went_well() const;
};

namespace slimelab::host {

struct SearchOptions {
  bool strict = false;                 ///< refuse an option that no scanner here has
  double budget = INFINITY;            ///< skip a scanner whose round would take more seconds
  double seconds_worth_a_word = 3600;  ///< a longer search says first how long it will take
};

/// Plans the state's experiment and, unless it is a dry run, runs it and fills its folder. An
/// interruption among the scans leaves partial results.
void search(Result::State& state, Engine& engine, RunFolder& folder, SearchOptions options);

/// The result, with its exports written, if all went well. Otherwise throws it in Interrupted,
/// ScannerFailed or WriteFailed.
Result conclude(const std::shared_ptr<Result::State>& state, Exports& exports,
                const Context& context);

}  // namespace slimelab::host
