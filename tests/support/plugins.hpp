// For tests that hold for every scanner: finding the built plugins, and comparing long hit lists.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "support/subject.hpp"

namespace slimelab::test {

/// The plugins for a device ("cpu" or "cuda"), such as "direct-cpu". The environment variable
/// SLIMELAB_TEST_SCANNER limits them to the scanner that it names.
inline std::vector<std::string> plugins_for(const std::string& device) {
  const char* only = std::getenv("SLIMELAB_TEST_SCANNER");
  const std::string ending = "-" + device;
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(root() / "lib/slimelab")) {
    const std::string name = file.path().stem();
    if (file.path().extension() != ".so" || !name.ends_with(ending)) continue;
    if (only == nullptr || name == only + ending) names.push_back(name);
  }
  if (names.empty()) throw std::runtime_error("no plugin to test was built for " + device);
  std::sort(names.begin(), names.end());
  return names;
}

inline constexpr const char* kNone = "";

/// Where two sorted lists first differ, or kNone.
inline std::string difference(const std::vector<Hit>& found, const std::vector<Hit>& expected) {
  const auto [ours, theirs] = std::ranges::mismatch(found, expected);
  if (ours == found.end() && theirs == expected.end()) return kNone;
  std::ostringstream text;
  text << found.size() << " hits for " << expected.size();
  if (ours != found.end()) text << "; found " << *ours;
  if (theirs != expected.end()) text << "; expected " << *theirs;
  return text.str();
}

}  // namespace slimelab::test
