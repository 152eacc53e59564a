#include "plugin/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "os/system.hpp"
#include "query/pattern.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {
namespace {

bool is_named_for_cuda(const fs::path& file) {
  return file.filename().string().ends_with("-cuda.so");
}

fs::path built_in_folder() {
  return installation_root() / "lib/slimelab";
}

void add_libraries(std::set<fs::path>& files, const fs::path& folder) {
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(fs::canonical(folder, missing), missing)) {
    if (entry.path().extension() == ".so" && entry.is_regular_file()) {
      files.insert(entry.is_symlink() ? fs::canonical(entry.path()) : entry.path());
    }
  }
}

bool is_same(const Query& a, const Query& b) {
  return covers(a.region, b.region) && covers(b.region, a.region) && a.count_only == b.count_only &&
         std::ranges::equal(a.stencils, b.stencils, [](auto& s, auto& t) { return s == t; }) &&
         a.rule() == b.rule() && host::is_same(a.seeds, b.seeds);
}

void throw_if_broken(const Plugin& plugin) {
  if (plugin.problem.empty()) return;
  if (plugin.info.device == kCuda && plugin.problem.find("libcu") != std::string::npos) {
    throw Unavailable(plugin.problem);  // a CUDA library is not installed
  }
  throw ScannerError(fmt::format("{}: {}", plugin.file.filename().string(), plugin.problem));
}

}  // namespace

std::string name_of(const Devices& devices, uint32_t index) {
  const std::vector<std::string> names = split(devices.names, "\n");
  return names.empty() ? "" : names[std::min<size_t>(index, names.size() - 1)];
}

const Option* Plugin::option(const std::string& name) const {
  const auto found = std::find_if(info.options.begin(), info.options.end(),
                                  [&](const Option& option) { return option.name == name; });
  return found == info.options.end() ? nullptr : &*found;
}

bool Plugin::is_built_in() const {
  return file.parent_path() == weakly_canonical(built_in_folder());
}

std::vector<fs::path> plugin_files(const std::vector<fs::path>& folders) {
  std::set<fs::path> files;
  add_libraries(files, built_in_folder());
  for (const fs::path& folder : folders) {
    if (!is_directory(folder)) {
      throw BadInput(fmt::format("the plugin folder {} does not exist", folder.string()));
    }
    add_libraries(files, folder);
  }
  const char* path = std::getenv("SLIMELAB_PLUGIN_PATH");
  for (const std::string& folder : split(path ? path : "", ":")) add_libraries(files, folder);
  return {files.begin(), files.end()};
}

bool Catalog::is_current(const std::vector<fs::path>& files) const {
  return files == files_ && std::ranges::all_of(plugins_, [](const Plugin& plugin) {
           return plugin.stamp == stamp_of(plugin.file);
         });
}

std::vector<const Plugin*> Catalog::on(const std::string& device) {
  std::map<std::string, const Plugin*> by_name;
  for (const fs::path& file : files_) {
    if (device != kCuda && is_named_for_cuda(file)) continue;
    const Plugin& plugin = load_canonical(file);
    if (plugin.info.device != device) continue;
    const Plugin*& other = by_name.try_emplace(plugin.info.name, &plugin).first->second;
    if (other != &plugin && preferred_ && is_preferred(plugin, *other)) other = &plugin;
    if (other == &plugin || preferred_) continue;
    throw BadInput(fmt::format(
        "two {} plugins are called '{}': {} and {}. Remove one or, to race them, name each by "
        "{{library: PATH, label: TEXT}} from outside the plugin folders",
        device, plugin.info.name, other->file.string(), file.string()));
  }
  std::vector<const Plugin*> found;
  found.reserve(by_name.size());
  for (const auto& [name, plugin] : by_name) found.push_back(plugin);
  return found;
}

bool Catalog::is_preferred(const Plugin& plugin, const Plugin& to_other) {
  const auto merit = [&](const Plugin& one) {
    return std::pair(preferred_ && preferred_->contains(hash(one)), one.is_built_in());
  };
  return merit(plugin) > merit(to_other);
}

const Plugin* Catalog::find(const std::string& name, const std::string& device) {
  for (const Plugin* plugin : on(device)) {
    if (plugin->info.name == name) return plugin;
  }
  return nullptr;
}

const Plugin& Catalog::load(const fs::path& file) {
  return load_canonical(fs::weakly_canonical(fs::absolute(file)));
}

const Plugin& Catalog::load_canonical(const fs::path& file) {
  for (const Plugin& plugin : plugins_) {
    if (plugin.file == file) return plugin;
  }
  Plugin plugin{
      file, {}, "", std::binary_search(files_.begin(), files_.end(), file), stamp_of(file)};
  try {
    plugin.info = inspector_.describe(file);
  } catch (const ScannerError& error) {
    plugin.problem = error.what();
    plugin.info.device = is_named_for_cuda(file) ? kCuda : kCpu;
    plugin.info.name = replaced(file.stem(), "-" + plugin.info.device, "");
  }
  return plugins_.emplace_back(std::move(plugin));
}

Devices Catalog::devices(const Plugin& plugin) {
  throw_if_broken(plugin);
  if (!devices_.contains(&plugin)) {
    try {
      devices_.emplace(&plugin, inspector_.devices(plugin.file));
    } catch (const NoDevice& reason) {
      devices_.emplace(&plugin, std::make_exception_ptr(Unavailable(reason.what())));
    } catch (const Declined& reason) {
      devices_.emplace(&plugin, std::make_exception_ptr(Unusable(reason.what())));
    }
  }
  if (const auto* known = std::get_if<Devices>(&devices_.at(&plugin))) return *known;
  std::rethrow_exception(std::get<std::exception_ptr>(devices_.at(&plugin)));
}

const std::vector<double>& Catalog::slowness(const Plugin& plugin) {
  std::vector<double>& known = slowness_[&plugin];
  if (known.empty()) {
    const Devices found = devices(plugin);
    std::vector<std::string> names;
    for (uint32_t index = 0; index < found.count; ++index) names.push_back(name_of(found, index));
    known = inspector_.gpu_slowness(names);
  }
  return known;
}

Plan Catalog::plan(const Plugin& plugin, const OptionValues& options, const Query& query) {
  throw_if_broken(plugin);
  if (!is_same(query, planned_query_)) {
    planned_query_ = query;
    plans_.clear();
  }
  const std::pair asked(&plugin, options);
  if (!plans_.contains(asked)) {
    try {
      plans_.emplace(asked, inspector_.plan(plugin.file, options, query));
    } catch (const Declined& reason) {
      plans_.emplace(asked, reason);
    }
  }
  if (const auto* reason = std::get_if<Declined>(&plans_.at(asked))) throw *reason;
  return std::get<Plan>(plans_.at(asked));
}

const std::string& Catalog::hash(const Plugin& plugin) {
  std::string& hash = hashes_[&plugin];
  if (hash.empty()) hash = hash_of(read_file(plugin.file, SIZE_MAX));
  return hash;
}

}  // namespace slimelab::host
