// What a search prints.
#pragma once

#include <iosfwd>

#include "base/context.hpp"
#include "base/files.hpp"
#include "benchmark/benchmark.hpp"
#include "os/files.hpp"
#include "present/row_writer.hpp"
#include "record/record.hpp"
#include "slimelab/lab/answers.hpp"
#include "slimelab/lab/print_style.hpp"

namespace slimelab::host {

/// All that came of an experiment.
struct Results {
  static constexpr uint64_t kMostPartialRows = 100'000;

  Experiment experiment;
  Estimates estimates{};
  Record record{};
  std::vector<CaseResult> cases{};  ///< fewer than the experiment's after an interruption

  /// The hits.csv that these results were written to. To copy it is quicker than to spell them
  /// again.
  std::optional<std::pair<fs::path, FileStamp>> hits_file{};

  bool was_interrupted() const { return !cases.empty() && cases.back().was_interrupted(); }

  /// Whether `resume` has something to add.
  bool was_stopped() const;

  /// The mean share of the experiment's cases that their answers cover.
  double covered() const;

  /// The rows of the cases that list them.
  uint64_t listed() const;

  /// The hits of all cases.
  uint64_t count() const;

  const Question& question(size_t index) const { return experiment.cases[index].question; }

  /// The rows to print of a case that has an answer. Of an interrupted one there are only so many,
  /// so that Ctrl-C is answered at once.
  RowList printed_rows(size_t index) const;
};

/// In the experiment's format. With csv and json, what a table would say beside the rows is noted.
void print_results(std::ostream& out, const Results& results, PrintStyle style,
                   const Context& context);

void write_all_hits(std::ostream& out, const Results& results, const Context& context);

// What --dry-run prints.

/// `format` is table, csv or json.
std::vector<Report::Fields> print_estimates(std::ostream& out, const Experiment& experiment,
                                            const Estimates& estimates, const std::string& format,
                                            PrintStyle style = {}, const Context& context = {});

}  // namespace slimelab::host
