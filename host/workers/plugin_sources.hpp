// Plugins in files: where they are found, and what belongs to each.
#pragma once

#include <map>
#include <vector>

#include "base/files.hpp"
#include "plugin/library.hpp"

namespace slimelab::host {

/// By the file's ending. One that is unknown is taken for a shared library.
const PluginSource& source_of(const fs::path& file);

/// Loads a shared library. Throws NoDevice if it needs a device's libraries that are not here, or
/// else std::runtime_error.
Library load_plugin(const fs::path& file);

/// The bytes of all the plugin's files, by their paths from its folder.
std::map<std::string, std::string> plugin_bytes(const fs::path& file);

std::string plugin_hash(const fs::path& file);

fs::path built_in_folder();

/// The plugins of the installation, of `folders` and of SLIMELAB_PLUGIN_PATH, sorted.
std::vector<fs::path> plugin_files(const std::vector<fs::path>& folders);

}  // namespace slimelab::host
