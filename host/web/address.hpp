// The keys in the page's address, read as the command line reads its flags.
#pragma once

#include <string>

#include "experiment/experiment.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/readers.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {

struct World {
  Game game;
  Seeds seeds;
  Notes notes;
};

/// From the keys for the seed and the game; the others are passed over.
World read_world(const Json& keys);

/// For the commands find, farm and largest. It lasts until other keys are read.
const Experiment& read_search(const Json& keys);

bool is_recovery(const Json& keys);
RecoveryRequest read_recovery(const Json& keys);

/// The key `chunks` as the text of a file. In a single line, each ';' ends a chunk.
std::string chunks_file(const std::string& typed);

/// The seconds of `stop-after`, or infinity.
double time_limit(const Json& keys);

/// What asks the same in a shell.
std::string native_command(const Json& keys);

}  // namespace slimelab::host::web
