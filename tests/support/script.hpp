#pragma once

#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/subject.hpp"

namespace slimelab::test {

/// Runs a script that must succeed, and returns what it printed.
inline std::string succeed(Sandbox& box, const std::string& script) {
  const Ended ended = box.shell("set -e; BUILD='" + root().string() + "'\n" + script);
  INFO(script << "\n" << ended.all());
  REQUIRE(ended.status == 0);
  return ended.out;
}

}  // namespace slimelab::test
