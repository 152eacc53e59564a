#include "answer/hit_verifier.hpp"

#include <fmt/format.h>

#include "query/reference.hpp"

namespace slimelab::host {

HitVerifier::HitVerifier(const Query& query, RejectedHits& rejected)
    : query_(query), rejected_(rejected) {}

bool HitVerifier::admits(const Hit& hit) {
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

void HitVerifier::reject_duplicates() {
  admitted_.finish();
  std::optional<Hit> previous;
  for (auto reader = admitted_.read(); const auto hit = reader.next();) {
    if (previous == hit) reject(*hit, "twice");
    previous = hit;
  }
}

void HitVerifier::reject(const Hit& hit, const std::string& how) {
  if (rejected_.count++ == 0) {
    rejected_.first_cause =
        fmt::format("reported the extra anchor ({},{}) of seed {} {}", hit.x, hit.z, hit.seed, how);
  }
  if (rejected_.first.size() < RejectedHits::kMostKept) rejected_.first.push_back(hit);
}

}  // namespace slimelab::host
