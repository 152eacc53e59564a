// An axis is a setting with several values: a list, "1,3,5", or a range such as "1..8", "2..20+3"
// or "1..64*2".
#pragma once

#include <string>
#include <vector>

#include "experiment/value.hpp"

namespace slimelab::host {

inline constexpr size_t kMostOnAxis = 1000;

/// The numbers in a text, each as text. `name` is what a message calls the setting.
std::vector<std::string> numbers_on_axis(const Line& typed, const std::string& name);

/// A value for each number that a setting holds.
std::vector<Value> along_axis(const Value& setting);

}  // namespace slimelab::host
