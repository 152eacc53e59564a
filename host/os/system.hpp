// Where the host finds itself.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace slimelab::host {

/// The installation, package or build folder: the one that holds bin/ and lib/.
const std::filesystem::path& installation_root();

/// Where this user's programs keep what they can make again. It is empty if there is no such place.
std::filesystem::path cache_folder();

const std::string& cpu_name();

/// "Linux x86_64"
std::string system_name();

uint64_t memory_bytes();

/// What this thread has used.
double thread_cpu_seconds();

/// A function of a library, which is loaded if need be and then stays. Null, and the cause in
/// `why_not`, if there is none. With `is_global`, later libraries see its symbols too.
void* function_in(const std::string& library, const char* name, std::string& why_not,
                  bool is_global = false);

/// Has a child that this process forks call that first.
void after_each_fork(void (*in_child)());

/// The cores that this process may run on.
uint32_t usable_cores();

/// Moves this thread to one of those, counted round and round. It is free to leave again.
void move_to_core(uint32_t number);

/// For a program of ours: has malloc use large blocks again, as fresh pages cost more than a copy.
void keep_freed_memory();

}  // namespace slimelab::host
