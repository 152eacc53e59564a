// Everything that a run reads: the experiment, the flags that override it, and the files that they
// name. A run folder keeps all of it, so that the run can be repeated from there alone.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/files.hpp"
#include "experiment/value.hpp"

namespace slimelab::host {

struct Inputs {
  std::string command;     ///< run, find, farm, largest, map, at or recover
  std::string experiment;  ///< the file's bytes, or YAML made from the flags
  std::string overrides;   ///< YAML made from the flags that were given with a file
  std::map<std::string, std::string> files;  ///< bytes by name, with "flag:" before an override's

  /// The folder that the experiment's paths start from. There is none for inputs that come from a
  /// run folder: then no file but those in `files` is ever read.
  std::optional<fs::path> folder;

  /// Of a stored run: its questions as they were resolved, which no later default can change.
  std::string questions{};

  bool has_file(const Value& name) const;

  /// The text of a file that `name` names, which is kept in `files` from then on.
  std::string text_of(const Value& name, size_t limit);

  /// The same for what `summarize` makes of the path, which is kept in place of the files there.
  std::string summary_of(const Value& name,
                         const std::function<std::string(const fs::path&)>& summarize);

  /// Where a path that `name` names leads.
  fs::path path_of(const Value& name) const;
};

}  // namespace slimelab::host
