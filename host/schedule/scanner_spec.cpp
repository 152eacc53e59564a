#include "schedule/scanner_spec.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace slimelab::host {

std::string option_value(const Option& option, const OptionSetting& setting) {
  const auto& [location, name, text] = setting;
  switch (option.type) {
    case SLIMELAB_OPTION_INTEGER:
      return std::to_string(parse_integer(location, name, text, INT64_MIN, INT64_MAX));
    case SLIMELAB_OPTION_BOOLEAN: return parse_boolean(location, name, text) ? "true" : "false";
    case SLIMELAB_OPTION_CHOICE:
      return parse_choice(location, name, text, split(option.choices, "|"));
    case SLIMELAB_OPTION_NUMBER:
      if (const auto number = try_number(text)) return fmt::format("{}", *number);
      throw BadInputAt(location, fmt::format("{} must be a number, not {}", name, in_quotes(text)));
    default: return text;
  }
}

std::string axes_text(const Axes& axes) {
  std::string text;
  for (const auto& [name, value] : axes) text += fmt::format(" {}={}", name, value);
  return text;
}

std::vector<const Plugin*> ScannerSpec::plugins(Catalog& catalog,
                                                const std::string& on_device) const {
  if (!missing.empty()) return {};
  if (plugin != nullptr) {
    if (plugin->info.device != on_device) return {};
    return {plugin};
  }
  std::vector<const Plugin*> found = catalog.on(on_device);
  std::erase_if(found, [&](const Plugin* other) {
    return scanner == kAuto ? !other->problem.empty() : other->info.name != scanner;
  });
  return found;
}

bool ScannerSpec::names_best_effort(Catalog& catalog) const {
  for (const std::string& on_device : device_names()) {
    if (scanner == kAuto || (device != kAuto && device != on_device)) continue;
    const std::vector<const Plugin*> found = plugins(catalog, on_device);
    if (!found.empty()) return (found[0]->info.features & kBestEffort) != 0;
  }
  return false;
}

std::vector<ScannerConfig> ScannerSpec::configs(Catalog& catalog,
                                                const std::string& on_device) const {
  std::vector<ScannerConfig> found;
  for (const Plugin* candidate : plugins(catalog, on_device)) {
    ScannerConfig& config = found.emplace_back(ScannerConfig{candidate, {}});
    for (const Option& option : candidate->info.options) {
      config.options[option.name] = option.default_value;
    }
    for (const OptionSetting& setting : options) {
      if (const Option* option = candidate->option(setting.name)) {
        config.options[setting.name] = option_value(*option, setting);
      }
    }
  }
  return found;
}

BadInputAt ScannerSpec::complaint(const Plugin& from, const BadOption& reason) const {
  const std::string text = reason.what();
  const auto named = std::find_if(
      options.rbegin(), options.rend(),
      [&](const OptionSetting& option) { return text.find(option.name) != std::string::npos; });
  return {named != options.rend() ? named->location : location, from.info.name + ": " + text};
}

}  // namespace slimelab::host
