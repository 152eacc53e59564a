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
    if (!read_file(file, SIZE_MAX).starts_with("\177ELF"))
      throw std::runtime_error("is not a plugin: neither a shared library nor a Python file");
    throw;
  }
  if (!loaded.back().has("slimelab_plugin"))
    throw std::runtime_error("has no entry symbol slimelab_plugin, so it is not a plugin");
  return loaded.back().get<const slimelab_scanner*()>("slimelab_plugin")();
}

/// The script, and each module or package beside it that one of those files may import.
std::vector<fs::path> script_and_modules(const fs::path& script) {
  constexpr size_t kLongestName = 200;
  std::vector<fs::path> files = {script};
  const auto add = [&](const fs::path& file) {
    if (file.extension() == ".py" && is_regular_file(file) && std::ranges::count(files, file) == 0)
      files.push_back(file);
  };
  for (size_t next = 0; next < files.size() && is_regular_file(script); ++next) {
    for (const std::string& line : split(read_file(files[next], SIZE_MAX), "\r\n;")) {
      const std::vector<std::string> words = split(line, " \t,.():");
      if (std::ranges::count(words, "import") == 0) continue;
      for (const std::string& word : words) {
        if (word.find('/') != std::string::npos || word.size() > kLongestName) continue;
        const fs::path module = script.parent_path() / word;
        add(module.string() + ".py");
        if (!exists(module / "__init__.py")) continue;
        for (const auto& entry : fs::recursive_directory_iterator(module)) add(entry);
      }
    }
  }
  return files;
}

constexpr std::array kSources = {
    PluginSource{".so", ".so", "bin/slimelab-worker", false,
                 [](const fs::path& file) { return std::vector{file}; }},
    PluginSource{".py", "/scanner.py", "bin/slimelab-python-worker", true, script_and_modules}};

void add_plugins(std::set<fs::path>& files, const fs::path& folder) {
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(fs::canonical(folder, missing), missing)) {
    if (entry.path().native().ends_with(source_of(entry).listed) && entry.is_regular_file())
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
  return Library(load_shared_library(file));
}

std::map<std::string, std::string> plugin_bytes(const fs::path& file) {
  std::map<std::string, std::string> bytes;
  for (const fs::path& one : source_of(file).files(file))
    bytes[one.lexically_relative(file.parent_path())] = read_file(one, SIZE_MAX);
  return bytes;
}

std::string plugin_hash(const fs::path& file) {
  const std::map<std::string, std::string> files = plugin_bytes(file);
  if (files.size() == 1) return hash_of(files.begin()->second);
  std::string hashes;
  for (const auto& [name, bytes] : files) hashes += hash_of(bytes);
  return hash_of(hashes);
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
