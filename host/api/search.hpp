// The course of a search, which run, find, farm, resume and replay share: plan it, keep its folder
// and journal, run it, and store what came of it.
#pragma once

#include <optional>

#include "cli/command.hpp"
#include "report/results.hpp"

namespace slimelab::host {

/// Under --mpi, joins the job. Every rank but the first then serves that one until it is done.
class MpiSession {
 public:
  explicit MpiSession(const Controls& controls);

  /// Whether this process was such a rank, and so has nothing more to do.
  bool has_served() const { return cluster_ && cluster_->ranks().own != 0; }

  Cluster* cluster() { return cluster_ ? &*cluster_ : nullptr; }

 private:
  std::optional<Cluster> cluster_;
};

class Search {
 public:
  /// When a search that has no --out gets a folder under runs/.
  enum class Folder { kAlways, kIfItLasts, kNever };

  /// Plans a new search. The arguments must outlive it.
  Search(const Experiment& experiment, const Inputs& inputs, Cluster* cluster, Folder when);

  /// Plans the rest of the search whose journal this is.
  Search(const Experiment& experiment, const Inputs& inputs, Cluster* cluster,
         const fs::path& folder, Journal journal);

  Benchmark& benchmark() { return benchmark_; }

  /// Runs it and fills its folder. The results live as long as the search.
  Results run();

  /// Says what went wrong and where the folder is, and returns the exit status.
  int conclude() const;

 private:
  std::optional<fs::path> make_folder();
  void note_how_to_resume() const;

  const Experiment& experiment_;
  const Inputs& inputs_;
  std::optional<fs::path> folder_;
  bool needs_folder_;
  Catalog catalog_;
  Journal journal_;
  ScannerSelector selector_;
  Benchmark benchmark_;
  Record record_;
  std::vector<CaseOutcome> outcomes_;
};

/// The flags that a run folder keeps: those that bear on the cases.
Value lasting_flags(Value flags);

/// Runs an experiment that was just read, prints its results, and returns the exit status.
int search_and_print(const Experiment& experiment, const Inputs& inputs);

/// The same for an experiment that consists of flags alone.
int search_by_flags(const std::string& command, const Value& flags);

}  // namespace slimelab::host
