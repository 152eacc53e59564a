#include <fmt/format.h>

#include "base/numbers.hpp"
#include "query/goal.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {

std::string PatternGoal::text() const {
  if (nearest != 0) return fmt::format("the nearest {} of {}", grouped(nearest), name);
  return count_only ? "the count of " + name : name;
}

std::string PatternGoal::key() const {
  std::string key;
  for (const NamedStencil& named : stencils) key += stencil_key(named.stencil);
  return key;
}

std::vector<std::string> PatternGoal::stencil_names() const {
  std::vector<std::string> names;
  names.reserve(stencils.size());
  for (const NamedStencil& named : stencils) names.push_back(named.name);
  return names;
}

LaidStencil PatternGoal::stencil_of(const Row& row, Rule /*rule*/) const {
  return {stencils.at(row.stencil).stencil, {row.x, row.z}};
}

Region PatternGoal::footprint(bool largest) const {
  Region box{0, 0, stencils[0].stencil.width, stencils[0].stencil.height};
  for (const NamedStencil& named : stencils) {
    if (largest == (named.stencil.width > box.width)) box.width = named.stencil.width;
    if (largest == (named.stencil.height > box.height)) box.height = named.stencil.height;
  }
  return box;
}

double PatternGoal::expected_rows(const Region& region) const {
  double sum = 0;
  for (const NamedStencil& named : stencils)
    sum += hit_chance(named.stencil, named.stencil.threshold);
  return sum * area(region);
}

}  // namespace slimelab::host
