// The folder and the journal of a run that is under way.
#pragma once

#include "experiment/experiment.hpp"
#include "experiment/inputs.hpp"
#include "record/journal.hpp"

namespace slimelab::host {

class RunFolder {
 public:
  /// Where a run is kept whose experiment has no `out`.
  struct Fallback {
    std::optional<fs::path> parent{};  ///< of a new folder; with none, nothing is kept
    bool only_if_it_lasts = false;
  };

  /// For a new run. Nothing is written until the journal's first commit. The references outlive it.
  RunFolder(const Experiment& experiment, const Inputs& inputs, const Fallback& fallback,
            const Context& context);

  /// For the rest of an earlier run.
  explicit RunFolder(const fs::path& folder)
      : path_(folder), is_required_(true), journal_(folder) {}

  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  /// Takes away a folder that never got its journal, as on a full disk.
  ~RunFolder();

  Journal& journal() { return journal_; }

  /// Nothing, until it has been made and has its journal.
  std::optional<fs::path> path() const { return journal_.is_stored() ? path_ : std::nullopt; }

  bool may_be_kept() const { return !journal_.keeps_nothing(); }

  /// Whether the run gets a folder however short it is.
  bool is_required() const { return is_required_; }

 private:
  std::optional<fs::path> make(const Experiment& experiment, const Inputs& inputs,
                               const fs::path& parent, const Context& context);

  void remove();

  std::optional<fs::path> path_;
  bool was_there_ = false;
  bool is_required_;
  Journal journal_;
};

}  // namespace slimelab::host
