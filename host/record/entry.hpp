// A finished run, read back from its folder or from the archive.
#pragma once

#include "record/folder.hpp"

namespace slimelab::host {

/// An archive entry keeps this many hits of a case. The count and the digest stand for the rest.
inline constexpr uint64_t kArchivedHits = 200;

struct StoredRun {
  /// Throws BadInput if the folder is damaged, edited or of a newer format.
  explicit StoredRun(fs::path from);

  fs::path folder;
  Record record;
  Inputs inputs;
  Experiment experiment;  ///< with no controls: a stranger's file may not steer the program
};

/// Throws BadInput if a case lacks its answer after a failure, or if its file lacks hits. Unless
/// `needs_all`, an entry may have only the first.
void refuse_unless_whole(const StoredRun& run, bool needs_all);

/// With the hits that the folder has.
std::vector<CaseResult> stored_results(const StoredRun& run);

/// The results of a run that went well, or nothing if it did not or if its hits are not all there.
std::optional<std::vector<CaseResult>> whole_results(const StoredRun& run);

/// How a new answer differs from what the folder holds for that case, or nothing if it is equal.
std::optional<std::string> differs_from_stored(const Question& question, const CaseRecord& stored,
                                               const RowSource& stored_rows, const Answer& answer,
                                               const Context& context);

/// For a case that is not run again: the first stored hit that the plain reference refutes.
std::optional<std::string> refute_stored(const Question& question, const CaseRecord& stored,
                                         const RowSource& stored_rows, const Context& context);

}  // namespace slimelab::host
