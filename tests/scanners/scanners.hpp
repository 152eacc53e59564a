// The built-in scanners by name. A test lists those that must pass it, and never asks a scanner
// whether it would like to: one that is listed fails if it is missing or declines.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <set>
#include <string>

namespace slimelab::test {

inline constexpr int64_t kSeedOf5x5 = 61692151016558;

using Scanners = std::set<std::string>;

inline const Scanners kAllScanners = {"direct", "tiled",   "fft",   "probe",
                                      "sieve",  "density", "solver"};

/// These are made for huge ranges of seeds alone, and arc_test.cpp has their tests.
inline const Scanners kForAllSeeds = {"arc", "hunt"};

/// It takes no other rule. rules_test.cpp has its tests.
inline const std::string kForBedrock = "bedrock";

/// It takes no other query. groups_test.cpp has its tests.
inline const std::string kForGroups = "groups";

/// For one seed the solver is slow, unless the region is tiny.
inline const Scanners kAllButSolver = {"direct", "tiled", "fft", "probe", "sieve", "density"};

/// The scanners that must answer a query on each device.
struct Required {
  Scanners cpu, cuda;

  const Scanners& on(const std::string& device) const { return device == "cpu" ? cpu : cuda; }
};

inline std::string plugin_name(const std::string& scanner, const std::string& device) {
  return scanner + "-" + device;
}

/// Whether the environment variable SLIMELAB_TEST_SCANNER names another scanner.
inline bool is_left_out(const std::string& scanner) {
  const char* only = std::getenv("SLIMELAB_TEST_SCANNER");
  return only != nullptr && only != scanner;
}

}  // namespace slimelab::test
