// Small random queries that try the corners of the plugin contract. The reference answers each in
// a few milliseconds, and most are built around one anchor so that they have a hit.
#pragma once

#include <cstdint>
#include <string>

#include "slimelab/query.hpp"

namespace slimelab::host::check {

struct RandomQuery {
  Query query;
  int32_t raise = 0;  ///< run the parts with the first stencil's threshold this much higher
  std::string summary;

  /// The query that the parts then answer, to be given to the reference.
  Query raised() const;
};

/// Query `number` of an endless list that is the same on every machine. It needs no feature
/// (kCount, kManyStencils) beyond those given, and is otherwise the same for all of them.
RandomQuery random_query(uint64_t number, uint64_t features);

}  // namespace slimelab::host::check
