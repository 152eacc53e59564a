#include "workers/plugin_sources.hpp"

#include <boost/dll/shared_library.hpp>

#include <cstring>
#include <list>
#include <map>
#include <set>

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace slimelab::host {
namespace {

constexpr const char* kBuiltIn = "lib/slimelab";

// Never unloaded: a library that has started threads of its own would crash.
auto& loaded = *new std::list<boost::dll::shared_library>;
auto& stamps = *new std::map<fs::path, std::optional<FileStamp>>;

// A forked child lacks the thread that may hold the mutex.
[[maybe_unused]] const bool kIsSafeToFork =
    (after_each_fork([] { std::construct_at(&setup_mutex()); }), true);

const slimelab_scanner* load_shared_library(const fs::path& file) {
  try {
    loaded.emplace_back(absolute(file), boost::dll::load_mode::rtld_now);
  } catch (const std::exception& error) {  // the system names a missing library only in words
    for (const DeviceKind& kind : kDeviceKinds) {
      if (kind.libraries && file.stem().string().ends_with(kind.name) &&
          std::strstr(error.what(), kind.libraries))
        throw NoDevice(error.what());
    }
    throw;
  }
  if (!loaded.back().has("slimelab_plugin"))
    throw std::runtime_error("has no entry symbol slimelab_plugin, so it is not a plugin");
  return loaded.back().get<const slimelab_scanner*()>("slimelab_plugin")();
}

constexpr std::array kSources = {PluginSource{".so", load_shared_library, [](const fs::path& file) {
                                                return hash_of(read_file(file, SIZE_MAX));
                                              }}};

void add_plugins(std::set<fs::path>& files, const fs::path& folder) {
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(fs::canonical(folder, missing), missing)) {
    if (entry.path().extension() == source_of(entry).ending && entry.is_regular_file())
      files.insert(entry.is_symlink() ? fs::canonical(entry.path()) : entry.path());
  }
}

}  // namespace

const PluginSource& source_of(const fs::path& file) {
  const auto* found = std::ranges::find_if(
      kSources, [&](const PluginSource& source) { return file.native().ends_with(source.ending); });
  return found != kSources.end() ? *found : kSources[0];
}

Library load_plugin(const fs::path& file) {
  const std::scoped_lock lock(setup_mutex());
  if (stamps.try_emplace(absolute(file), stamp_of(file)).first->second != stamp_of(file))
    throw std::runtime_error(
        "has changed since this process loaded it, and cannot be loaded again");
  return Library(source_of(file).load(file));
}

fs::path built_in_folder() {
  return weakly_canonical(installation_root() / kBuiltIn);
}

std::vector<fs::path> plugin_files(const std::vector<fs::path>& folders) {
  std::set<fs::path> files;
  add_plugins(files, installation_root() / kBuiltIn);
  for (const fs::path& folder : folders) {
    if (!is_directory(folder)) refuse("the plugin folder {} does not exist", folder.string());
    add_plugins(files, folder);
  }
  const char* path = std::getenv("SLIMELAB_PLUGIN_PATH");
  for (const std::string& folder : split(path ? path : "", ":")) add_plugins(files, folder);
  return {files.begin(), files.end()};
}

}  // namespace slimelab::host
