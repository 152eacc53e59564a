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

/// Moves this thread to one of those, counted round and round. It is free to leave again.
void move_to_core(uint32_t number);

/// For a program of ours: has malloc use large blocks again, as fresh pages cost more than a copy.
void keep_freed_memory();

}  // namespace slimelab::host
