#include "experiment/resolve_scanners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

std::string option_value(const Option& option, const Value& value) {
  switch (option.type) {
    case SLIMELAB_OPTION_INTEGER: return std::to_string(value.integer(INT64_MIN, INT64_MAX));
    case SLIMELAB_OPTION_BOOLEAN: return value.boolean() ? "true" : "false";
    case SLIMELAB_OPTION_CHOICE: return value.choice(split(option.choices, "|"));
    case SLIMELAB_OPTION_NUMBER:
      if (const auto number = try_number(value.text())) return fmt::format("{}", *number);
      value.fail(fmt::format("{} must be a number, not {}", value.key, in_quotes(value.text())));
    default: return value.text();
  }
}

std::vector<const Plugin*> plugins_for(const ScannerSpec& spec, Catalog& catalog,
                                       const std::string& device) {
  if (spec.plugin != nullptr) {
    if (spec.plugin->info.device != device) return {};
    return {spec.plugin};
  }
  std::vector<const Plugin*> plugins = catalog.on(device);
  std::erase_if(plugins, [&](const Plugin* plugin) {
    return spec.scanner == "auto" ? !plugin->problem.empty() : plugin->info.name != spec.scanner;
  });
  return plugins;
}

/// The names of its options on any device, or nothing if a plugin does not load to tell them.
std::optional<std::set<std::string>> option_names(const ScannerSpec& spec, Catalog& catalog) {
  std::set<std::string> names;
  bool complete = true;
  for (const char* device : {"cpu", "cuda"}) {
    for (const Plugin* plugin : plugins_for(spec, catalog, device)) {
      complete = complete && plugin->problem.empty();
      for (const Option& option : plugin->info.options) names.insert(option.name);
    }
  }
  if (!complete && names.empty()) return std::nullopt;
  return names;
}

void refuse_unknown(const std::vector<Value>& options, const std::set<std::string>& names,
                    const std::string& owner) {
  for (const Value& option : options) {
    if (names.contains(option.key)) continue;
    option.fail(fmt::format("{} has no option {}; {}", owner, in_quotes(option.key),
                            suggestion(option.key, {names.begin(), names.end()})));
  }
}

ScannerSpec resolve(const ScannerRequest& request, Catalog& catalog) {
  ScannerSpec spec{request.location, request.label, request.name, "", nullptr, {}};
  if (!request.library.empty()) {
    if (!is_regular_file(request.library)) {
      throw BadInput(request.location, "there is no library " + request.library.string());
    }
    spec.plugin = &catalog.load(request.library);
    spec.scanner = spec.plugin->info.name;
  } else if (request.name != "auto" && !catalog.find(request.name, "cpu") &&
             !catalog.find(request.name, "cuda")) {
    std::set<std::string> names = {"auto"};
    for (const char* device : {"cpu", "cuda"}) {
      for (const Plugin* plugin : catalog.on(device)) names.insert(plugin->info.name);
    }
    throw BadInput(request.location,
                   fmt::format("the scanner {} is missing: no plugin has that name (--plugin-dir "
                               "adds a folder of them); {}",
                               in_quotes(request.name),
                               suggestion(request.name, {names.begin(), names.end()})));
  }
  if (spec.label.empty()) {
    spec.label = spec.scanner;
    for (const Value& option : request.options) {
      spec.label += fmt::format(" {}={}", option.key, lower(option.text()));
    }
  }
  return spec;
}

std::vector<std::string> devices_for(const ScannerSpec& spec, const ScannerRequest& request,
                                     const Case& this_case) {
  const auto& named = request.devices.empty() ? this_case.devices : request.devices;
  if (!named.empty()) return named;
  if (spec.plugin != nullptr) return {spec.plugin->info.device};
  if (spec.scanner == "auto") return {"auto"};
  return {"cpu", "cuda"};
}

/// One contender for each tile size, if the scanner has that option and has not set it itself.
std::vector<ScannerSpec> sweep_tiles(const ScannerSpec& spec, const ScannerRequest& request,
                                     const Case& this_case, Catalog& catalog) {
  if (this_case.tiles.empty()) return {spec};
  const bool is_set = std::any_of(request.options.begin(), request.options.end(),
                                  [](const Value& option) { return option.key == "tile"; });
  const auto names = option_names(spec, catalog);
  if (is_set || !names || !names->contains("tile")) return {spec};

  std::vector<ScannerSpec> swept;
  for (Value tile : this_case.tiles) {
    tile.key = "tile";
    swept.push_back(spec);
    swept.back().options.push_back(tile);
    swept.back().label += fmt::format(" tile={}", tile.integer(1, INT32_MAX));
  }
  return swept;
}

void add_row(std::vector<ScannerSpec>& rows, ScannerSpec row) {
  for (const ScannerSpec& other : rows) {
    if (other.label != row.label || other.device != row.device) continue;
    if (other.scanner == row.scanner && other.plugin == row.plugin) return;
    throw BadInput(row.location, fmt::format("two scanners go by {}; give each its own label",
                                             in_quotes(row.label)));
  }
  rows.push_back(std::move(row));
}

}  // namespace

std::vector<ScannerConfig> ScannerSpec::configs(Catalog& catalog,
                                                const std::string& on_device) const {
  std::vector<ScannerConfig> found;
  for (const Plugin* candidate : plugins_for(*this, catalog, on_device)) {
    ScannerConfig& config = found.emplace_back(ScannerConfig{candidate, {}});
    for (const Option& option : candidate->info.options) {
      config.options[option.name] = option.default_value;
    }
    for (const Value& value : options) {
      if (const Option* option = candidate->option(value.key)) {
        config.options[value.key] = option_value(*option, value);
      }
    }
  }
  return found;
}

BadInput ScannerSpec::complaint(const Plugin& from, const BadOption& reason) const {
  const std::string text = reason.what();
  const auto named = std::find_if(options.rbegin(), options.rend(), [&](const Value& option) {
    return text.find(option.key) != std::string::npos;
  });
  return {named != options.rend() ? named->location : location, from.info.name + ": " + text};
}

std::vector<ScannerSpec> resolve_scanners(const Case& this_case, Catalog& catalog, bool strict) {
  std::vector<ScannerSpec> rows;
  std::set<std::string> all_options;
  for (const ScannerRequest& request : this_case.scanners) {
    ScannerSpec spec = resolve(request, catalog);
    spec.options = this_case.options;
    spec.options.insert(spec.options.end(), request.options.begin(), request.options.end());
    if (const auto names =
            strict && !spec.options.empty() ? option_names(spec, catalog) : std::nullopt) {
      refuse_unknown(request.options, *names, spec.scanner);
      all_options.insert(names->begin(), names->end());
    }
    for (const std::string& device : devices_for(spec, request, this_case)) {
      spec.device = device;
      for (ScannerSpec& row : sweep_tiles(spec, request, this_case, catalog)) {
        add_row(rows, std::move(row));
      }
    }
  }
  if (strict) refuse_unknown(this_case.options, all_options, "this choice of scanners");
  // Rows of one device stand together, where their ratios can be read.
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.device < b.device; });
  return rows;
}

}  // namespace slimelab::host
