#include "api/search.hpp"

namespace slimelab::host {

Command find_command() {
  using enum Group;
  return {"find",
          "",
          "Find a pattern of slime chunks in a world, or the seeds that show it",
          "slimelab find --seed 413563856 --pattern 3x3 --world --nearest 3",
          flags_of({kSeeds, kRegion, kPattern, kMatching, kScanners, kTiming, kRun}, {"name"}),
          [](const Arguments& arguments) { return search_by_flags("find", arguments.flags); }};
}

}  // namespace slimelab::host
