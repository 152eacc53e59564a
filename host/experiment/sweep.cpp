#include "experiment/sweep.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "experiment/axis.hpp"

namespace slimelab::host {
namespace {

using Values = std::vector<OptionSetting>;

/// As the first of the scanner's plugins declares it, or null.
const Option* declared(const std::string& name, const ScannerSpec& spec, const std::string& device,
                       Catalog& catalog) {
  for (const Plugin* plugin : spec.plugins(catalog, device)) {
    if (const Option* option = plugin->option(name)) return option;
  }
  return nullptr;
}

/// Only the option's type tells whether a comma or a range in a setting stands for several values.
Values values_in(const OptionSetting& setting, const Option& option) {
  const auto& [location, name, text] = setting;
  if (option.type == SLIMELAB_OPTION_TEXT || trim(text).empty()) return {setting};
  if (option.type == SLIMELAB_OPTION_NUMBER && text.starts_with("0,") &&
      text.find_first_of(". ") == std::string::npos) {
    throw BadInputAt(location,
                     fmt::format("{} takes a list, and {} looks like a fraction; write that "
                                 "with a point, and a list with spaces, as in '0, 5'",
                                 name, in_quotes(text)));
  }
  const bool is_numeric =
      option.type == SLIMELAB_OPTION_INTEGER || option.type == SLIMELAB_OPTION_NUMBER;
  Values values;
  for (std::string& value : is_numeric ? numbers_on_axis({location, text}, name) : split(text, ","))
    values.push_back({location, name, std::move(value)});
  return values.empty() ? Values{setting} : values;
}

class Sweep {
 public:
  Sweep(ScannerSpec spec, Catalog& catalog) : base_(std::move(spec)), catalog_(catalog) {}

  /// Takes settings in place of all earlier ones with their names. With `always`, even a single
  /// value is an axis.
  void take(const Values& settings, bool always = false) {
    std::set<std::string> taken;
    for (const OptionSetting& setting : settings) {
      const Option* option = option_called(setting.name);
      if (option == nullptr) continue;
      Swept& swept = options_[setting.name];
      if (taken.insert(setting.name).second) swept = {option, {}, always};
      for (OptionSetting& value : values_in(setting, *option))
        swept.values.push_back(std::move(value));
    }
  }

  bool is_axis(const std::string& name) const {
    return options_.contains(name) && options_.at(name).is_axis();
  }

  std::vector<ScannerSpec> specs(const std::string& label,
                                 const std::vector<uint32_t>& threads) const {
    std::vector<ScannerSpec> all = {base_};
    for (const auto& [name, swept] : options_) {
      multiply(all, swept.values, [&swept = swept](ScannerSpec& spec, const OptionSetting& value) {
        spec.options.push_back(value);
        if (swept.is_axis()) spec.axes[value.name] = option_value(*swept.option, value);
      });
    }
    if (!threads.empty() && !is_accelerator(base_.device)) {
      multiply(all, threads, [](ScannerSpec& spec, uint32_t count) {
        spec.device = kCpu;
        spec.axes[kThreadsAxis] = std::to_string(spec.threads = count);
      });
    }
    for (ScannerSpec& spec : all) spec.label = label + axes_text(spec.axes);
    return all;
  }

 private:
  struct Swept {
    const Option* option;
    Values values;
    bool always;

    bool is_axis() const { return always || values.size() > 1; }
  };

  /// One that only the other device has is no axis here, but for `tile`: journals number its rows.
  const Option* option_called(const std::string& name) const {
    for (const std::string& device : device_names()) {
      if (base_.device != device && base_.device != kAuto && name != "tile") continue;
      if (const Option* option = declared(name, base_, device, catalog_)) return option;
    }
    return nullptr;
  }

  template <class Value, class Set>
  void multiply(std::vector<ScannerSpec>& all, const std::vector<Value>& values, Set set) const {
    if (all.size() * values.size() > kMostSettings) refuse_too_many_settings(base_.location);
    for (const ScannerSpec& spec : std::exchange(all, {})) {
      for (const Value& value : values) set(all.emplace_back(spec), value);
    }
  }

  ScannerSpec base_;
  Catalog& catalog_;
  std::map<std::string, Swept> options_;
};

}  // namespace

void refuse_too_many_settings(const SourceLocation& location) {
  throw BadInputAt(location,
                   fmt::format("scanners times the values of their axes is over the limit of {}",
                               kMostSettings));
}

std::vector<ScannerSpec> sweep(const ScannerSpec& spec, const ScannerRequest& request,
                               const Case& this_case, Catalog& catalog) {
  Sweep along(spec, catalog);
  along.take(this_case.options);
  along.take(this_case.tiles, true);
  along.take(request.options);

  std::string label = request.label.empty() ? spec.scanner : request.label;
  for (const OptionSetting& option : request.options) {
    if (request.label.empty() && !along.is_axis(option.name))
      label += fmt::format(" {}={}", option.name, lower(option.text));
  }
  return along.specs(label, this_case.threads);
}

}  // namespace slimelab::host
