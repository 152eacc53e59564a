// The rows of a case: each scanner that it names, on each device, with each tile size.
#pragma once

#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "loader/catalog.hpp"
#include "run/team.hpp"

namespace slimelab {

struct Contender {
  Place place;
  std::string label;
  std::string scanner;             ///< a name, or "auto"
  std::string device;              ///< cpu, cuda or auto
  const Plugin* plugin = nullptr;  ///< if it was named by its path
  std::vector<Value> options;      ///< a later one overrides an earlier one

  /// What can stand for it on a device: one plugin, every plugin for `auto`, or none.
  std::vector<Setup> setups(Catalog& catalog, const std::string& on_device) const;

  /// Bad input at the place of the option that a plugin's complaint names.
  BadInput complaint(const Plugin& from, const BadOption& reason) const;
};

/// Throws BadInput for a scanner or, if `strict`, an option that does not exist.
std::vector<Contender> line_up(const Case& one, Catalog& catalog, bool strict);

}  // namespace slimelab
