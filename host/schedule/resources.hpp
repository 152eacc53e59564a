#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "schedule/pace.hpp"

namespace slimelab::host {

/// How many of the machine's processors a scanner gets.
struct Resources {
  uint32_t threads = 0;        ///< 0 for all cores
  std::vector<uint32_t> gpus;  ///< none for the first
  bool all_gpus = false;
  double time_limit = 30;

  bool operator==(const Resources&) const = default;
};

/// What those resources come to on this machine and, under MPI, on the other ranks.
struct Capacity {
  double ranks = 1;
  double cores = 1;               ///< of all ranks
  std::vector<uint32_t> gpus{0};  ///< of each rank; none for all
  Pace pace{};
  std::set<std::string> started{};  ///< the devices that have a worker
  bool has_given_up_gpu = false;
};

}  // namespace slimelab::host
