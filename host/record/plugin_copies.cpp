#include "record/plugin_copies.hpp"

#include "base/hash.hpp"
#include "os/files.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {

fs::path plugin_copies_in(const fs::path& run_folder) {
  return run_folder / "journal.plugins";
}

fs::path copy_of_library(const fs::path& run_folder, const fs::path& library) {
  const fs::path real = weakly_canonical(absolute(library));
  return plugin_copies_in(run_folder) / hash_of(real.string()) / real.filename();
}

fs::path copy_of_plugin(const fs::path& run_folder, const Plugin& plugin, bool by_path) {
  if (by_path) return copy_of_library(run_folder, plugin.file);
  return plugin_copies_in(run_folder) /
         (plugin.info.name + "-" + plugin.info.device + source_of(plugin.file).ending);
}

void keep_copy(const fs::path& library, const std::string& hash, const fs::path& copy) try {
  const std::string bytes = read_file(library, SIZE_MAX);
  if (plugin_hash(library) != hash) return;
  create_directories(copy.parent_path());
  write_file(copy, bytes);
} catch (const std::runtime_error&) {
  return;  // the run is worth more than the copy
}

}  // namespace slimelab::host
