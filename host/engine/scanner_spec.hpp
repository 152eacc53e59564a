// A scanner as a case asks for it, and the plugins that can stand for it.
#pragma once

#include <string>
#include <vector>

#include "plugin/catalog.hpp"

namespace slimelab::host {

/// In place of a scanner or a device: whichever is estimated to be the fastest.
inline constexpr const char* kAuto = "auto";

/// A value for an option, as the user wrote it. Each plugin says what type its options have.
struct OptionSetting {
  SourceLocation location;
  std::string name, text;
};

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
  std::string device;                    ///< kCpu, kCuda or kAuto
  const Plugin* plugin = nullptr;        ///< if it was named by its path
  std::vector<OptionSetting> options{};  ///< a later one overrides an earlier one

  /// What can stand for it on a device: one plugin, every plugin for kAuto, or none.
  std::vector<const Plugin*> plugins(Catalog& catalog, const std::string& on_device) const;

  /// The same, each with its options.
  std::vector<ScannerConfig> configs(Catalog& catalog, const std::string& on_device) const;

  /// Bad input where the option was written that a plugin's complaint names.
  BadInputAt complaint(const Plugin& from, const BadOption& reason) const;
};

}  // namespace slimelab::host
