// What a search prints: results to standard output, and what went wrong to standard error.
#pragma once

#include <iosfwd>

#include "benchmark/benchmark.hpp"

namespace slimelab::host {

struct Results {
  const Experiment& experiment;
  const Record& record;
  const std::vector<CaseOutcome>& outcomes;  ///< fewer than the cases after Ctrl-C

  bool is_partial() const { return outcomes.back().is_partial; }
};

/// `format` is table, csv or json.
void print_results(const Results& results, const std::string& format);

void write_all_hits(std::ostream& out, const Results& results);

/// One line for each scanner that did not answer, and one for each reason to skip a device.
void note_problems(const Record& record);

void print_estimates(const Experiment& experiment, const Benchmark& benchmark,
                     const std::string& format);

/// "Case 2 of 3: 5x5; seed 1; the whole world"
std::string case_heading(const std::string& name, const std::string& title, size_t index,
                         size_t cases);

}  // namespace slimelab::host
