#include "plugin/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "query/pattern.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {
namespace {

/// Nothing but its name, as in sieve-cuda.so, tells that without loading it.
const DeviceKind& kind_by_name(const fs::path& file) {
  const std::string stem = file.stem();
  return device_kind(stem.substr(std::min(stem.rfind('-'), stem.size() - 1) + 1));
}

void throw_if_broken(const Plugin& plugin) {
  if (plugin.problem.empty()) return;
  if (plugin.lacks_libraries) throw Unavailable(plugin.problem);
  throw ScannerError(fmt::format("{}: {}", plugin.file.filename().string(), plugin.problem));
}

}  // namespace

bool is_same(const Query& a, const Query& b) {
  return covers(a.region, b.region) && covers(b.region, a.region) && a.count_only == b.count_only &&
         std::ranges::equal(a.stencils, b.stencils, [](auto& s, auto& t) { return s == t; }) &&
         a.rule() == b.rule() && is_same(a.seeds, b.seeds);
}

std::string name_of(const Devices& devices, uint32_t index) {
  const std::vector<std::string> names = split(devices.names, "\n");
  return names.empty() ? "" : names[std::min<size_t>(index, names.size() - 1)];
}

std::string name_in(const fs::path& file) {
  if (file.filename() == "scanner.py")
    return absolute(file).lexically_normal().parent_path().filename();
  return replaced(file.stem(), std::string("-") + kind_by_name(file).name, "");
}

const Option* Plugin::option(const std::string& name) const {
  return first_where(info.options, [&](const Option& option) { return option.name == name; });
}

bool Catalog::is_current(const std::vector<fs::path>& files) const {
  return files == files_ && std::ranges::all_of(plugins_, [this](const Plugin& plugin) {
           return plugin.stamp == inspector_.stamp(plugin.file);
         });
}

std::vector<const Plugin*> Catalog::on(const std::string& device) {
  std::map<std::string, const Plugin*> by_name;
  for (const fs::path& file : files_) {
    if (const DeviceKind& named = kind_by_name(file); named.is_accelerator && named.name != device)
      continue;
    const Plugin& plugin = load_canonical(file);
    if (plugin.info.device != device) continue;
    const Plugin*& other = by_name.try_emplace(plugin.info.name, &plugin).first->second;
    if (other != &plugin && preferred_ && is_preferred(plugin, *other)) other = &plugin;
    if (other == &plugin || preferred_) continue;
    refuse(
        "two {} plugins are called '{}': {} and {}. Remove one or, to race them, name each by "
        "{{library: PATH, label: TEXT}} from outside the plugin folders",
        device, plugin.info.name, other->file.string(), file.string());
  }
  return mapped(by_name, [](const auto& named) { return named.second; });
}

bool Catalog::is_preferred(const Plugin& plugin, const Plugin& to_other) {
  const auto merit = [&](const Plugin& one) {
    return std::pair(preferred_ && preferred_->contains(hash(one)), one.is_built_in);
  };
  return merit(plugin) > merit(to_other);
}

const Plugin* Catalog::find(const std::string& name) {
  for (const DeviceKind& kind : kDeviceKinds) {
    if (const Plugin* plugin = find(name, kind.name)) return plugin;
  }
  return nullptr;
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
    if (plugin.file.native() == file.native()) return plugin;
  }
  Plugin plugin{.file = file,
                .is_listed = std::ranges::binary_search(files_, file),
                .is_built_in = file.parent_path() == built_in_,
                .stamp = inspector_.stamp(file)};
  try {
    plugin.info = inspector_.describe(file);
    return plugins_.emplace_back(std::move(plugin));
  } catch (const NoDevice& reason) {
    plugin.problem = reason.what();
    plugin.lacks_libraries = true;
  } catch (const ScannerError& error) {
    plugin.problem = error.what();
  }
  plugin.info.device = kind_by_name(file).name;
  plugin.info.name = name_in(file);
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

bool Catalog::has_real_device(const Plugin& plugin) try {
  return !is_software(devices(plugin));
} catch (const Unavailable&) {
  return false;
} catch (const ScannerError&) {
  return false;
}

const std::vector<double>& Catalog::slowness(const Plugin& plugin) {
  constexpr double kOfSoftware = 3000;
  std::vector<double>& known = slowness_[&plugin];
  if (known.empty()) {
    const Devices found = devices(plugin);
    std::vector<std::string> names;
    for (uint32_t index = 0; index < found.count; ++index) names.push_back(name_of(found, index));
    known = plugin.info.kind().has_nvidia_driver
                ? inspector_.gpu_slowness(names)
                : std::vector(names.size(), is_software(found) ? kOfSoftware : 1.0);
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

void Catalog::foresee(const Plugin& plugin, const OptionValues& options, const Query& query) {
  constexpr size_t kShortList = 300;  // so that the questions fit in a socket's buffer
  const bool is_plain = query.stencils.size() == 1 && !query.stencil().is_for_groups() &&
                        !query.count_only && query.rule().is_default() &&
                        query.stencil().refinements.empty() &&
                        query.stencil().cells.size() + query.seeds.ranges().size() < kShortList;
  if (is_plain && plugin.problem.empty() &&
      !(plans_.contains({&plugin, options}) && is_same(query, planned_query_)))
    inspector_.foresee({plugin.file, options, query});
}

const std::string& Catalog::hash(const Plugin& plugin) {
  std::string& hash = hashes_[&plugin];
  if (hash.empty()) hash = inspector_.hash(plugin.file);
  return hash;
}

}  // namespace slimelab::host
