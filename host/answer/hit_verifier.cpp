#include "answer/hit_verifier.hpp"

#include <fmt/format.h>

#include "query/reference.hpp"

namespace slimelab::host {

std::optional<std::string> flaw_of(const Query& query, const Hit& hit, Rule rule) {
  if (!lies_in(query, hit)) return "it lies outside the query";
  const Stencil& stencil = query.stencils[hit.stencil];
  const int32_t score = reference::score(stencil, hit.seed, hit.x, hit.z, rule);
  if (score < stencil.threshold) {
    return fmt::format("it is no hit: it scores {} and needs {}", score, stencil.threshold);
  }
  if (score != hit.score) return fmt::format("it scores {}, not {}", score, hit.score);
  return std::nullopt;
}

HitVerifier::HitVerifier(const Query& query, Rule rule, RejectedHits& rejected)
    : query_(query), rule_(rule), rejected_(rejected) {}

bool HitVerifier::admits(const Hit& hit) {
  if (const auto flaw = flaw_of(query_, hit, rule_)) {
    reject(hit, "though " + *flaw);
    return false;
  }
  admitted_.add(hit);
  return true;
}

void HitVerifier::reject_duplicates(const Context& context) {
  constexpr uint64_t kHitsBetweenChecks = 1 << 16;
  admitted_.finish();
  std::optional<Hit> previous;
  uint64_t read = 0;
  for (auto reader = admitted_.read(); const auto hit = reader.next(); previous = hit) {
    if (previous == hit) reject(*hit, "twice");
    if (++read % kHitsBetweenChecks == 0) check_interrupt(context);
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
