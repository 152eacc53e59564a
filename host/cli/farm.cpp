#include "api/search.hpp"

namespace slimelab::host {

Command farm_command() {
  using enum Group;
  return {"farm",
          "",
          "Find where to stand so that the most slime chunks, or the fewest, are in range",
          "slimelab farm --seed Glacier --center-block 1200,-300 --radius-blocks 5000",
          flags_of({kSeeds, kRegion, kFarm, kScanners, kTiming, kRun}, {"name"}),
          [](const Arguments& arguments) { return search_by_flags("farm", arguments.flags); }};
}

}  // namespace slimelab::host
