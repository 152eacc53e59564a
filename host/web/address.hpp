// The keys in the page's address, read as the command line reads its flags. A message about one
// starts with its name.
#pragma once

#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "experiment/readers.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {

struct World {
  Game game;
  Seeds seeds;
  std::vector<std::string> notes;
};

/// From the keys for the seed and the game; the others are passed over.
World read_world(const Json& keys);

/// For the commands find, farm and largest. It lasts until other keys are read.
const Experiment& read_search(const Json& keys);

struct RecoveryRequest {
  ListedChunks chunks;
  int32_t most_mismatches;
  Rule rule;
};

RecoveryRequest read_recovery(const Json& keys);

/// What asks the same in a shell.
std::string native_command(const Json& keys);

}  // namespace slimelab::host::web
