// The host trusts no plugin: each hit is scored again by the plain reference before it is used.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "answer/sorter.hpp"
#include "base/context.hpp"
#include "query/hit.hpp"
#include "query/rule.hpp"

namespace slimelab::host {

/// Why a hit is not one of the query's, such as "it scores 3 and needs 4"; nothing if it is one.
std::optional<std::string> flaw_of(const Query& query, const Hit& hit, Rule rule = {});

struct RejectedHits {
  static constexpr size_t kMostKept = 500;

  uint64_t count = 0;
  std::vector<Hit> first;
  std::string first_cause;  ///< such as "reported (3,4) of seed 0 twice"
};

class HitVerifier {
 public:
  /// `query` and `rejected` must outlive it.
  HitVerifier(const Query& query, Rule rule, RejectedHits& rejected);

  /// Whether the hit belongs to the query and has its true score.
  bool admits(const Hit& hit);

  /// Rejects each hit that was admitted before. Call it once, at the end.
  void reject_duplicates(const Context& context);

 private:
  struct Before {
    bool operator()(const Hit& a, const Hit& b) const { return hit_before(a, b); }
  };

  void reject(const Hit& hit, const std::string& how);

  const Query& query_;
  Rule rule_;
  RejectedHits& rejected_;
  Sorter<Hit, Before> admitted_;
};

}  // namespace slimelab::host
