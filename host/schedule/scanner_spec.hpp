// A scanner as a case asks for it, and the plugins that can stand for it.
#pragma once

#include <string>
#include <vector>

#include "plugin/catalog.hpp"
#include "schedule/resources.hpp"

namespace slimelab::host {

/// In place of a scanner or a device: whichever is estimated to be the fastest.
inline constexpr const char* kAuto = "auto";

/// A value for an option, as the user wrote it. Each plugin says what type its options have.
struct OptionSetting {
  SourceLocation location;
  std::string name, text;
};

/// The value in the one spelling that the ABI promises a plugin.
std::string option_value(const Option& option, const OptionSetting& setting);

/// Where a scanner stands on each axis that it is swept along: an option, or the threads.
using Axes = std::map<std::string, std::string>;
inline constexpr const char* kThreadsAxis = "threads";

/// " batch=8 stride=3", with which a label ends.
std::string axes_text(const Axes& axes);

/// A plugin with values for its options.
struct ScannerConfig {
  const Plugin* plugin;
  OptionValues options;

  bool operator==(const ScannerConfig&) const = default;
};

struct ScannerSpec {
  SourceLocation location{};
  std::string label;
  std::string scanner;                   ///< a name, or kAuto
  std::string device;                    ///< a DeviceKind's name, or kAuto
  const Plugin* plugin = nullptr;        ///< if it was named by its path
  std::vector<OptionSetting> options{};  ///< a later one overrides an earlier one
  Axes axes{};
  uint32_t threads = 0;         ///< if they are swept
  size_t number = 0;            ///< by which a journal knows it
  std::string missing{};        ///< why no plugin stands for it
  bool is_best_effort = false;  ///< it stands only for plugins that are, or only for the others
  bool may_turn_exact = false;  ///< `auto` has chosen that, and an exact scanner can go on after it

  /// Those of its case, with its own threads.
  Resources share_of(Resources resources) const {
    if (threads != 0) resources.threads = threads;
    return resources;
  }

  /// What can stand for it on a device: one plugin, every plugin for kAuto, or none.
  std::vector<const Plugin*> plugins(Catalog& catalog, const std::string& on_device) const;

  /// Whether it names a scanner that is best effort.
  bool names_best_effort(Catalog& catalog) const;

  /// The plugins, each with its options.
  std::vector<ScannerConfig> configs(Catalog& catalog, const std::string& on_device) const;

  /// Bad input where the option was written that a plugin's complaint names.
  BadInputAt complaint(const Plugin& from, const BadOption& reason) const;
};

}  // namespace slimelab::host
