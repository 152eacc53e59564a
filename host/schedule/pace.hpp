// Plugins price their work for one reference machine. This is how many times as long as that their
// scans have really taken here.
#pragma once

#include <map>
#include <string>

#include "plugin/plugin_info.hpp"

namespace slimelab::host {

class Pace {
 public:
  /// From what text() gave. Lines that make no sense are passed over.
  explicit Pace(const std::string& text = "");

  /// The median of its plugins' and of 1, so that one plugin's wrong price says little of the
  /// others.
  double of_device(const std::string& device) const;

  /// It stays within a factor of two of its device's, so that one odd scan cannot keep a plugin
  /// from ever being chosen and timed again.
  double of(const PluginInfo& plugin) const;

  /// Takes the seconds of one thread or card. A scan too short to tell is passed over. Returns
  /// whether the pace has changed enough to be worth storing.
  bool learn(const PluginInfo& plugin, double planned, double real);

  /// A line for each plugin: its device, its name and its pace.
  std::string text() const;

 private:
  std::map<std::string, std::map<std::string, double>> paces_;  ///< by device and name
};

}  // namespace slimelab::host
