// One part on the CPU.
#pragma once

#include "solver/layout.hpp"

namespace slimelab::solver {

void scan(const Layout& layout, const Search& search, const Tables& tables, const Piece& piece,
          Sink& sink);

}  // namespace slimelab::solver
