// What `at` prints.
#pragma once

#include <iosfwd>

#include "base/context.hpp"
#include "reference/spawning.hpp"

namespace slimelab::host {

struct SpotReport {
  std::vector<Spot> spots{};
  Rule rule;
  bool knows_biomes;
  std::optional<std::string> why_none;  ///< if no slime can spawn anywhere

  std::vector<std::string> footnotes() const;

  /// As "table", "csv" or "json". With the last two, the footnotes are noted.
  void print(std::ostream& out, const std::string& format, const Context& context) const;
};

}  // namespace slimelab::host
