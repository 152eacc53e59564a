// From a failed trial to a small one that fails alike, and to a guess at why.
#pragma once

#include <string>

#include "check/conformance_runner.hpp"

namespace slimelab::host::check {

struct Failure {
  Trial trial;
  Fault fault;
  bool stands_alone = false;  ///< workers that had seen no other query failed it too
};

/// Takes a few seconds at most, and then as long as two more trials.
Failure shrink(ConformanceRunner& runner, const Failure& failure);

/// Where to look for the fault, or nothing. It may ask the scanner a query or two.
std::string hint_for(ConformanceRunner& runner, const Failure& failure);

}  // namespace slimelab::host::check
