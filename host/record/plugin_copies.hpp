// The libraries that an unfinished run has used, kept in its folder, so that it can be resumed
// after they have been built again or upgraded. They are code, and only `--trust` loads them.
#pragma once

#include "plugin/catalog.hpp"

namespace slimelab::host {

/// The copies of plugins that were found in plugin folders lie here, so it is such a folder itself.
fs::path plugin_copies_in(const fs::path& run_folder);

/// Where the copy lies of a library that an experiment names by its path.
fs::path copy_of_library(const fs::path& run_folder, const fs::path& library);

/// The same for any plugin. `by_path` says how the experiment names it.
fs::path copy_of_plugin(const fs::path& run_folder, const Plugin& plugin, bool by_path);

/// Does nothing if the file has no longer that hash, or if there is no room for the copy.
void keep_copy(const fs::path& library, const std::string& hash, const fs::path& copy);

}  // namespace slimelab::host
