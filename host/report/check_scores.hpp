#pragma once

#include <iosfwd>

#include "check/suite.hpp"

namespace slimelab::host {

/// What became of each topic of the conformance suite, why the scanner declined what it did, and
/// which options kept their defaults.
void print_check_scores(std::ostream& out, const check::Outcome& outcome, const Context& context);

}  // namespace slimelab::host
