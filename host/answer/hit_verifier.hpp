// The host trusts no plugin: each hit is scored again, from the plain reference, before it is used.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/hit.hpp"
#include "reference/score_map.hpp"

namespace slimelab::host {

/// Why a hit is not one of the query's, such as "it scores 3 and needs 4"; nothing if it is one.
std::optional<std::string> flaw_of(const Query& query, const Hit& hit);

struct RejectedHits {
  static constexpr size_t kMostKept = 500;

  uint64_t count = 0;
  std::vector<Hit> first;
  std::string first_cause;  ///< such as "reported the extra anchor (3,4) of seed 0 twice"

  /// `how` ends the cause.
  void add(const Hit& hit, const std::string& how);
};

/// Any number of threads may use it at once.
class HitVerifier {
 public:
  /// `query` and `rejected` must outlive it.
  HitVerifier(const Query& query, RejectedHits& rejected);

  /// Moves the hits that belong to the query and have their true scores to the front, in any order,
  /// and returns those.
  std::span<Hit> admit(std::span<Hit> hits);

 private:
  bool admits(const Hit& hit);
  void reject(const Hit& hit);

  const Query& query_;

  std::optional<StencilRows>
      compact_;  ///< the only stencil, if neighbours share many of its chunks
  std::mutex mutex_;
  RejectedHits& rejected_;
};

}  // namespace slimelab::host
