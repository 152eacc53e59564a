#include "answer/hit_verifier.hpp"

#include <fmt/format.h>

#include "reference/reference.hpp"

namespace slimelab::host {

std::optional<std::string> flaw_of(const Query& query, const Hit& hit) {
  if (!lies_in(query, hit)) return "it lies outside the query";
  const Stencil& stencil = query.stencils[hit.stencil];
  const int32_t score = reference::score(stencil, hit.seed, hit.x, hit.z, query.rule());
  if (score < stencil.threshold) {
    return fmt::format("it is no hit: it scores {} and needs {}", score, stencil.threshold);
  }
  if (score != hit.score) return fmt::format("it scores {}, not {}", score, hit.score);
  return std::nullopt;
}

void RejectedHits::add(const Hit& hit, const std::string& how) {
  if (count++ == 0) {
    first_cause =
        fmt::format("reported the extra anchor ({},{}) of seed {} {}", hit.x, hit.z, hit.seed, how);
  }
  if (first.size() < kMostKept) first.push_back(hit);
}

HitVerifier::HitVerifier(const Query& query, RejectedHits& rejected)
    : query_(query), rejected_(rejected) {
  constexpr size_t kFewestCells = 16;  // fewer are tested faster than hits are sorted
  constexpr int32_t kLongestSide = 128;
  const Stencil& stencil = query.stencil();
  if (query.stencils.size() == 1 &&
      (stencil.cells.size() >= kFewestCells ||
       (query.rule().is_bedrock && !stencil.cells.empty())) &&
      std::max(stencil.width, stencil.height) <= kLongestSide)
    compact_.emplace(stencil);
}

[[gnu::flatten]] std::span<Hit> HitVerifier::admit(std::span<Hit> hits) {
  auto kept = hits.begin();
  if (!compact_) {
    for (const Hit& hit : hits) {
      if (admits(hit)) *kept++ = hit;
    }
    return {hits.begin(), kept};
  }
  const Stencil& stencil = query_.stencil();
  for (const auto& [seed, anchors, neighbours] : clusters_of(hits)) {
    const size_t chunks = (anchors.width + stencil.width) * (anchors.height + stencil.height);
    std::optional<ScoreMap> map;
    if (chunks < neighbours.size() * stencil.cells.size())
      map.emplace(*compact_, seed, anchors, query_.rule());
    for (const Hit& hit : neighbours) {
      const bool is_true = map && lies_in(query_, hit) && hit.score >= stencil.threshold &&
                           hit.score == map->at(hit.x, hit.z);
      if (is_true || admits(hit)) *kept++ = hit;
    }
  }
  return {hits.begin(), kept};
}

bool HitVerifier::admits(const Hit& hit) {
  if (lies_in(query_, hit)) {
    const Stencil& stencil = query_.stencils[hit.stencil];
    if (hit.score >= stencil.threshold &&
        hit.score == reference::score(stencil, hit.seed, hit.x, hit.z, query_.rule()))
      return true;
  }
  reject(hit);
  return false;
}

[[gnu::noinline]] void HitVerifier::reject(const Hit& hit) {
  const std::scoped_lock lock(mutex_);
  rejected_.add(hit, "though " + flaw_of(query_, hit).value_or(""));
}

}  // namespace slimelab::host
