// Parts of a question, from which a search for the best K learns what it takes to rank.
#pragma once

#include <vector>

#include "query/question.hpp"

namespace slimelab::host {

struct Subset {
  Seeds seeds;
  Region region;

  double positions() const { return static_cast<double>(seeds.size()) * area(region); }
};

/// Samples of the question that grow to the whole of it. Each gives the next a threshold that few
/// positions pass, and all but the last cost little beside it.
std::vector<Subset> growing_samples(const Question& question);

}  // namespace slimelab::host
