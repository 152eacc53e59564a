// The one table of settings. Each is a key of an experiment file and a flag of the same name, and
// the help texts and the shell completion are made from it.
#pragma once

#include <span>
#include <string_view>

#include "experiment/value.hpp"

namespace slimelab::host {

enum class Group {
  kAbout,
  kSeeds,
  kGame,
  kRegion,
  kPattern,
  kMatching,
  kFarm,
  kShapes,
  kCounting,
  kSearch,
  kScanners,
  kTiming,
  kCases,
  kRun
};

struct Key {
  Group group;
  const char* name;
  const char* argument;  ///< what the help shows after the flag; "" for a switch, null for no flag
  const char* help;
  const char* plural = nullptr;  ///< another spelling, for a key that takes a list

  bool is_called(std::string_view typed) const {
    return typed == name || (plural && typed == plural);
  }
};

std::span<const Key> all_keys();

/// The keys of some groups and some names, as far as they are flags, and then a command's `own`.
std::vector<Key> keys_of(std::initializer_list<Group> groups,
                         std::initializer_list<std::string_view> names = {},
                         std::initializer_list<Key> own = {});

/// Whether a key steers the program, and has no bearing on the cases.
bool is_control(std::string_view key);

/// The settings that a run folder keeps: those that bear on the cases.
Value without_controls(Value settings);

/// Checks the keys of one layer of settings: a file, one of its cases, or the flags. In the result
/// each has its singular name, and the keys of a `farm:` block stand beside the others.
Value flatten(const Value& layer);

/// Lays `upper` over `lower`. Naming seeds, a pattern or a region in any way replaces every other
/// way of naming them, but a single field of a region replaces only that field.
Value overlay(Value lower, const Value& upper);

/// The first key of a group that the settings hold, or null.
const Value* find_in_group(const Value& settings, Group group);

}  // namespace slimelab::host
