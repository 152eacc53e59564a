#pragma once

#include <map>
#include <string>

#include "plugin/device_kind.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::host {

/// Values of a scanner's options by name. One that is left out has its default.
using OptionValues = std::map<std::string, std::string>;

/// The machine has no device of the plugin's kind at all, as against one that cannot be used.
struct NoDevice : Declined {
  using Declined::Declined;
};

/// Throws Declined if the query needs a feature that the host cannot make up for.
inline void require_features(const Query& query, uint64_t claimed) {
  if ((query.rule().feature() & ~claimed) != 0)
    throw Declined(query.rule().is_bedrock ? "it does not know Bedrock Edition's rule"
                                           : "it does not take a server's salt");
  if (query.stencil().is_for_groups() && (claimed & kGroups) == 0)
    throw Declined("it does not find groups");
}

/// What a plugin says of itself.
struct PluginInfo : Description {
  std::string device;
  std::string build;

  const DeviceKind& kind() const { return device_kind(device); }
};

}  // namespace slimelab::host
