// --export: an answer as files for the game and its mods. docs/formats.md describes them.
#pragma once

#include "record/journal.hpp"
#include "report/results.hpp"

namespace slimelab::host {

/// The files that a run is to export. Its journal remembers those that are not final, so that
/// `resume` writes them, or renews them if they are partial and have not been changed since.
class Exports {
 public:
  /// Adds those of the journal to the experiment's. Refuses, before the search, what could not be
  /// exported after it.
  Exports(Experiment& experiment, Journal& journal, const Context& context);

  /// Waypoints are for the first rows, and all else for the very first. Returns the cause for each
  /// file that could not be written.
  std::vector<std::string> write(const Results& results, const Context& context);

 private:
  void check(const Experiment& experiment, const fs::path& file) const;
  void refuse_to_overwrite(const fs::path& file) const;

  Journal& journal_;
  Journal::OpenExports open_;
};

}  // namespace slimelab::host
