// The rows of a case: each scanner that it names, on each device, with each tile size.
#pragma once

#include <string>
#include <vector>

#include "engine/part_scheduler.hpp"
#include "experiment/experiment.hpp"
#include "plugin/catalog.hpp"

namespace slimelab::host {

struct ScannerSpec {
  SourceLocation location;
  std::string label;
  std::string scanner;             ///< a name, or "auto"
  std::string device;              ///< cpu, cuda or auto
  const Plugin* plugin = nullptr;  ///< if it was named by its path
  std::vector<Value> options;      ///< a later one overrides an earlier one

  /// What can stand for it on a device: one plugin, every plugin for `auto`, or none.
  std::vector<ScannerConfig> configs(Catalog& catalog, const std::string& on_device) const;

  /// Bad input at the place of the option that a plugin's complaint names.
  BadInput complaint(const Plugin& from, const BadOption& reason) const;
};

/// Throws BadInput for a scanner or, if `strict`, an option that does not exist.
std::vector<ScannerSpec> resolve_scanners(const Case& this_case, Catalog& catalog, bool strict);

}  // namespace slimelab::host
