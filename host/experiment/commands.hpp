// The settings of those commands that do not take a whole experiment.
#pragma once

#include <vector>

#include "experiment/keys.hpp"

namespace slimelab::host {

std::vector<Key> resume_keys();
std::vector<Key> at_keys();
std::vector<Key> recover_keys();
std::vector<Key> archive_keys();
std::vector<Key> replay_keys();
std::vector<Key> compare_keys();
std::vector<Key> check_keys();

/// The `format` of compare and replay.
std::string table_format(const Value& settings);

/// The settings as a map, each under its singular name. Throws BadInput for one not among `keys`.
Value checked_settings(const Settings& settings, const std::vector<Key>& keys);

}  // namespace slimelab::host
