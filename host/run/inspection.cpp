#include "run/inspection.hpp"

#include <fmt/format.h>

#include "query/reference.hpp"

namespace slimelab {

Inspection::Inspection(const Query& query, Rejections& rejections)
    : query_(query), rejections_(rejections) {}

bool Inspection::admits(const Hit& hit) {
  if (hit.stencil >= query_.stencils.size() || !query_.seeds.contains(hit.seed) ||
      !contains(query_.region, hit.x, hit.z)) {
    reject(hit, "though it lies outside the query");
    return false;
  }
  const Stencil& stencil = query_.stencils[hit.stencil];
  const int32_t score = reference::score(stencil, hit.seed, hit.x, hit.z);
  if (score < stencil.threshold) {
    reject(hit,
           fmt::format("though it is no hit: it scores {} and needs {}", score, stencil.threshold));
    return false;
  }
  if (score != hit.score) {
    reject(hit, fmt::format("with the score {}, though it scores {}", hit.score, score));
    return false;
  }
  admitted_.add(hit);
  return true;
}

void Inspection::reject_duplicates() {
  admitted_.finish();
  std::optional<Hit> previous;
  for (auto reader = admitted_.read(); const auto hit = reader.next();) {
    if (previous == hit) reject(*hit, "twice");
    previous = hit;
  }
}

void Inspection::reject(const Hit& hit, const std::string& how) {
  if (rejections_.count++ == 0) {
    rejections_.first_cause =
        fmt::format("reported the extra anchor ({},{}) of seed {} {}", hit.x, hit.z, hit.seed, how);
  }
  if (rejections_.first.size() < Rejections::kMostKept) rejections_.first.push_back(hit);
}

}  // namespace slimelab
