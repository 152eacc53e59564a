// Plugins in files: where they are found, and how each kind of file is loaded.
#pragma once

#include <vector>

#include "base/files.hpp"
#include "plugin/library.hpp"

namespace slimelab::host {

/// By the file's ending. One that is unknown is taken for a shared library.
const PluginSource& source_of(const fs::path& file);

Library load_plugin(const fs::path& file);

inline std::string plugin_hash(const fs::path& file) {
  return source_of(file).hash(file);
}

fs::path built_in_folder();

/// The plugins of the installation, of `folders` and of SLIMELAB_PLUGIN_PATH, sorted.
std::vector<fs::path> plugin_files(const std::vector<fs::path>& folders);

}  // namespace slimelab::host
