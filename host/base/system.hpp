// Where the host finds itself.
#pragma once

#include <cstdint>
#include <filesystem>

namespace slimelab::host {

/// The installation, package or build folder: the one that holds bin/ and lib/.
const std::filesystem::path& installation_root();

/// On Linux itself, or under WSL2.
bool has_nvidia_driver();

/// The cores that this process may run on.
uint32_t usable_cores();

}  // namespace slimelab::host
