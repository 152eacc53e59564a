#include "experiment/resolve_scanners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "experiment/sweep.hpp"

namespace slimelab::host {
namespace {

/// The names of its options on any device, or nothing if a plugin does not load to tell them.
std::optional<std::set<std::string>> option_names(const ScannerSpec& spec, Catalog& catalog) {
  std::set<std::string> names;
  bool complete = true;
  for (const std::string& device : device_names()) {
    for (const Plugin* plugin : spec.plugins(catalog, device)) {
      complete = complete && plugin->problem.empty();
      for (const Option& option : plugin->info.options) names.insert(option.name);
    }
  }
  if (!complete && names.empty()) return std::nullopt;
  return names;
}

void refuse_unknown(const std::vector<OptionSetting>& options, const std::set<std::string>& names,
                    const std::string& owner) {
  for (const OptionSetting& option : options) {
    if (names.contains(option.name)) continue;
    throw BadInputAt(option.location,
                     fmt::format("{} has no option {}; {}", owner, in_quotes(option.name),
                                 suggestion(option.name, {names.begin(), names.end()})));
  }
}

ScannerSpec resolve(const ScannerRequest& request, Catalog& catalog) {
  ScannerSpec spec{request.location, "", request.name, "", nullptr, {}};
  spec.missing = request.missing;
  if (!spec.missing.empty()) return spec;
  if (!request.library.empty()) {
    if (!is_regular_file(request.library)) {
      throw BadInputAt(request.location, "there is no library " + request.library.string());
    }
    spec.plugin = &catalog.load(request.library);
    spec.scanner = spec.plugin->info.name;
  } else if (request.name != kAuto && !catalog.find(request.name)) {
    std::set<std::string> names = {kAuto};
    for (const std::string& device : device_names()) {
      for (const Plugin* plugin : catalog.on(device)) names.insert(plugin->info.name);
    }
    throw BadInputAt(request.location,
                     fmt::format("the scanner {} is missing: no plugin has that name ({} "
                                 "adds a folder of them); {}",
                                 in_quotes(request.name), key_ref("plugin-dir"),
                                 suggestion(request.name, {names.begin(), names.end()})));
  }
  return spec;
}

std::vector<std::string> devices_for(const ScannerSpec& spec, const ScannerRequest& request,
                                     const Case& this_case) {
  const auto& named = request.devices.empty() ? this_case.devices : request.devices;
  if (!named.empty()) return named;
  if (spec.plugin != nullptr) return {spec.plugin->info.device};
  if (spec.scanner == kAuto || !spec.missing.empty()) return {kAuto};
  return device_names();
}

/// Whether the row is there only as `run` tries every device, and a user's plugin has no such half.
bool is_absent_half(const ScannerSpec& spec, Catalog& catalog) {
  const Plugin* other =
      spec.plugins(catalog, spec.device).empty() ? catalog.find(spec.scanner) : nullptr;
  return other != nullptr && !other->is_built_in;
}

void add_once(std::vector<ScannerSpec>& specs, ScannerSpec spec) {
  for (const ScannerSpec& other : specs) {
    if (other.label != spec.label || other.device != spec.device) continue;
    if (other.scanner == spec.scanner && other.plugin == spec.plugin) return;
    throw BadInputAt(spec.location, fmt::format("two scanners go by {}; give each its own label",
                                                in_quotes(spec.label)));
  }
  specs.push_back(std::move(spec));
}

}  // namespace

std::vector<ScannerSpec> resolve_scanners(const Case& this_case, Catalog& catalog, bool strict) {
  std::vector<ScannerSpec> specs;
  std::set<std::string> all_options;
  std::set<std::pair<std::string, std::string>> absent;
  for (const ScannerRequest& request : this_case.scanners) {
    ScannerSpec spec = resolve(request, catalog);
    const bool has_options = !this_case.options.empty() || !request.options.empty();
    if (const auto names = strict && has_options ? option_names(spec, catalog) : std::nullopt) {
      refuse_unknown(request.options, *names, spec.scanner);
      all_options.insert(names->begin(), names->end());
    }
    for (const std::string& device : devices_for(spec, request, this_case)) {
      spec.device = device;
      const bool is_tried = request.devices.empty() && this_case.devices.empty() && device != kAuto;
      for (ScannerSpec& swept : sweep(spec, request, this_case, catalog)) {
        if (is_tried && is_absent_half(swept, catalog)) absent.emplace(swept.label, device);
        add_once(specs, std::move(swept));
      }
      if (std::ranges::count(specs, device, &ScannerSpec::device) > std::ptrdiff_t{kMostSettings})
        refuse_too_many_settings(request.location);
    }
  }
  if (strict) refuse_unknown(this_case.options, all_options, "this choice of scanners");
  // Scanners of one device stand together, where their ratios can be read.
  std::stable_sort(specs.begin(), specs.end(),
                   [](auto& a, auto& b) { return a.device < b.device; });
  for (size_t index = 0; index < specs.size(); ++index) specs[index].number = index;
  std::erase_if(specs, [&](const ScannerSpec& spec) {
    return absent.contains({spec.label, spec.device});
  });
  return specs;
}

}  // namespace slimelab::host
