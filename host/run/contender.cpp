#include "run/contender.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/numbers.hpp"

namespace slimelab {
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

std::vector<const Plugin*> plugins_for(const Contender& contender, Catalog& catalog,
                                       const std::string& device) {
  if (contender.plugin != nullptr) {
    if (contender.plugin->info.device != device) return {};
    return {contender.plugin};
  }
  std::vector<const Plugin*> plugins = catalog.on(device);
  std::erase_if(plugins, [&](const Plugin* plugin) {
    return contender.scanner == "auto" ? !plugin->problem.empty()
                                       : plugin->info.name != contender.scanner;
  });
  return plugins;
}

/// The names of its options on any device, or nothing if a plugin does not load to tell them.
std::optional<std::set<std::string>> option_names(const Contender& contender, Catalog& catalog) {
  std::set<std::string> names;
  bool complete = true;
  for (const char* device : {"cpu", "cuda"}) {
    for (const Plugin* plugin : plugins_for(contender, catalog, device)) {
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

Contender resolve(const ScannerRequest& request, Catalog& catalog) {
  Contender contender{request.place, request.label, request.name, "", nullptr, {}};
  if (!request.library.empty()) {
    if (!is_regular_file(request.library)) {
      throw BadInput(request.place, "there is no library " + request.library.string());
    }
    contender.plugin = &catalog.load(request.library);
    contender.scanner = contender.plugin->info.name;
  } else if (request.name != "auto" && !catalog.find(request.name, "cpu") &&
             !catalog.find(request.name, "cuda")) {
    std::set<std::string> names = {"auto"};
    for (const char* device : {"cpu", "cuda"}) {
      for (const Plugin* plugin : catalog.on(device)) names.insert(plugin->info.name);
    }
    throw BadInput(request.place,
                   fmt::format("the scanner {} is missing: no plugin has that name (--plugin-dir "
                               "adds a folder of them); {}",
                               in_quotes(request.name),
                               suggestion(request.name, {names.begin(), names.end()})));
  }
  if (contender.label.empty()) {
    contender.label = contender.scanner;
    for (const Value& option : request.options) {
      contender.label += fmt::format(" {}={}", option.key, lower(option.text()));
    }
  }
  return contender;
}

std::vector<std::string> devices_for(const Contender& contender, const ScannerRequest& request,
                                     const Case& one) {
  const auto& named = request.devices.empty() ? one.devices : request.devices;
  if (!named.empty()) return named;
  if (contender.plugin != nullptr) return {contender.plugin->info.device};
  if (contender.scanner == "auto") return {"auto"};
  return {"cpu", "cuda"};
}

/// One contender for each tile size, if the scanner has that option and has not set it itself.
std::vector<Contender> sweep_tiles(const Contender& contender, const ScannerRequest& request,
                                   const Case& one, Catalog& catalog) {
  if (one.tiles.empty()) return {contender};
  const bool is_set = std::any_of(request.options.begin(), request.options.end(),
                                  [](const Value& option) { return option.key == "tile"; });
  const auto names = option_names(contender, catalog);
  if (is_set || !names || !names->contains("tile")) return {contender};

  std::vector<Contender> swept;
  for (Value tile : one.tiles) {
    tile.key = "tile";
    swept.push_back(contender);
    swept.back().options.push_back(tile);
    swept.back().label += fmt::format(" tile={}", tile.integer(1, INT32_MAX));
  }
  return swept;
}

void add_row(std::vector<Contender>& rows, Contender row) {
  for (const Contender& other : rows) {
    if (other.label != row.label || other.device != row.device) continue;
    if (other.scanner == row.scanner && other.plugin == row.plugin) return;
    throw BadInput(row.place, fmt::format("two scanners go by {}; give each its own label",
                                          in_quotes(row.label)));
  }
  rows.push_back(std::move(row));
}

}  // namespace

std::vector<Setup> Contender::setups(Catalog& catalog, const std::string& on_device) const {
  std::vector<Setup> found;
  for (const Plugin* candidate : plugins_for(*this, catalog, on_device)) {
    Setup& setup = found.emplace_back(Setup{candidate, {}});
    for (const Option& option : candidate->info.options) {
      setup.options[option.name] = option.default_value;
    }
    for (const Value& value : options) {
      if (const Option* option = candidate->option(value.key)) {
        setup.options[value.key] = option_value(*option, value);
      }
    }
  }
  return found;
}

BadInput Contender::complaint(const Plugin& from, const BadOption& reason) const {
  const std::string text = reason.what();
  const auto named = std::find_if(options.rbegin(), options.rend(), [&](const Value& option) {
    return text.find(option.key) != std::string::npos;
  });
  return {named != options.rend() ? named->place : place, from.info.name + ": " + text};
}

std::vector<Contender> line_up(const Case& one, Catalog& catalog, bool strict) {
  std::vector<Contender> rows;
  std::set<std::string> all_options;
  for (const ScannerRequest& request : one.scanners) {
    Contender contender = resolve(request, catalog);
    contender.options = one.options;
    contender.options.insert(contender.options.end(), request.options.begin(),
                             request.options.end());
    if (const auto names = strict && !contender.options.empty() ? option_names(contender, catalog)
                                                                : std::nullopt) {
      refuse_unknown(request.options, *names, contender.scanner);
      all_options.insert(names->begin(), names->end());
    }
    for (const std::string& device : devices_for(contender, request, one)) {
      contender.device = device;
      for (Contender& row : sweep_tiles(contender, request, one, catalog)) {
        add_row(rows, std::move(row));
      }
    }
  }
  if (strict) refuse_unknown(one.options, all_options, "this choice of scanners");
  // Rows of one device stand together, where their ratios can be read.
  std::stable_sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.device < b.device; });
  return rows;
}

}  // namespace slimelab
