// The course of a search, which find, farm, run, resume and replay share.
#pragma once

#include <cmath>

#include "api/result.hpp"
#include "record/run_folder.hpp"
#include "report/exports.hpp"

namespace slimelab::host {

struct SearchOptions {
  bool strict = false;       ///< refuse an option that no scanner here has
  double budget = INFINITY;  ///< skip a scanner whose round would take more seconds
};

/// Plans the state's experiment and, unless it is a dry run, runs it and fills its folder. An
/// interruption among the scans leaves partial results.
void search(Result::State& state, Engine& engine, RunFolder& folder, SearchOptions options);

/// The result, with its exports written, if all went well. Otherwise throws it in Interrupted,
/// ScannerFailed or WriteFailed.
Result conclude(const std::shared_ptr<Result::State>& state, Exports& exports,
                const Context& context);

}  // namespace slimelab::host
