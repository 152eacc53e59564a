#include "experiment/resolve_scanners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/text.hpp"
#include "experiment/value.hpp"

namespace slimelab::host {
namespace {

[[noreturn]] void refuse_too_many_settings(const SourceLocation& location) {
  location.refuse("scanners times the values of their axes is over the limit of {}", kMostSettings);
}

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
    location.refuse(
        "{} takes a list, and {} looks like a fraction; write that with a point, and a list with "
        "spaces, as in '0, 5'",
        name, in_quotes(text));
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

/// A spec for each combination of values. `spec` has its device, and no options or label yet.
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
    option.location.refuse("{} has no option {}; {}", owner, in_quotes(option.name),
                           suggestion(option.name, {names.begin(), names.end()}));
  }
}

/// One that is named like a plugin gets a row, which tells what is wrong with it.
bool may_be_plugin(const fs::path& file) {
  std::string start(4, ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return is_regular_file(file) &&
         (file.extension() == ".so" || file.extension() == ".py" || start == "\177ELF");
}

ScannerSpec resolve(const ScannerRequest& request, Catalog& catalog) {
  ScannerSpec spec{request.location, "", request.name, "", nullptr, {}};
  spec.missing = request.missing;
  if (!spec.missing.empty()) return spec;
  if (!request.library.empty()) {
    const fs::path& file = request.library;
    if (!exists(file)) throw BadInputAt(request.location, "there is no library " + file.string());
    if (!may_be_plugin(file)) {
      throw BadInputAt(
          request.location, file.string() + " is not a plugin",
          "name the library that is built, such as build/NAME-cpu.so, or a Python file");
    }
    spec.plugin = &catalog.load(request.library);
    spec.scanner = spec.plugin->info.name;
  } else if (request.name != kAuto && !catalog.find(request.name)) {
    std::set<std::string> names = {kAuto};
    for (const std::string& device : device_names()) {
      for (const Plugin* plugin : catalog.on(device)) names.insert(plugin->info.name);
    }
    request.location.refuse(
        "the scanner {} is missing: no plugin has that name ({} adds a folder of them); {}",
        in_quotes(request.name), key_ref("plugin-dir"),
        suggestion(request.name, {names.begin(), names.end()}));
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

/// Whether the row is there only as `run` tries every device, and a user's plugin has no such half,
/// or the device is a stand-in that has nothing to offer.
bool is_absent_half(const ScannerSpec& spec, Catalog& catalog) {
  if (device_kind(spec.device).stands_in_for != nullptr) {
    const std::vector<const Plugin*> own = spec.plugins(catalog, spec.device);
    return own.empty() ||
           (own[0]->is_built_in && spec.plugin == nullptr && !catalog.has_real_device(*own[0]));
  }
  const Plugin* other =
      spec.plugins(catalog, spec.device).empty() ? catalog.find(spec.scanner) : nullptr;
  return other != nullptr && !other->is_built_in;
}

void add_once(std::vector<ScannerSpec>& specs, ScannerSpec spec) {
  for (const ScannerSpec& other : specs) {
    if (other.label != spec.label || other.device != spec.device) continue;
    if (other.scanner == spec.scanner && other.plugin == spec.plugin) return;
    spec.location.refuse("two scanners go by {}; give each its own label", in_quotes(spec.label));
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
  std::ranges::stable_sort(specs, [](auto& a, auto& b) { return a.device < b.device; });
  for (size_t index = 0; index < specs.size(); ++index) specs[index].number = index;
  std::erase_if(specs, [&](const ScannerSpec& spec) {
    return absent.contains({spec.label, spec.device});
  });
  return specs;
}

}  // namespace slimelab::host
