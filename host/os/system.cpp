#include "os/system.hpp"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

namespace slimelab::host {
namespace {

/// The folder above that of the file which holds this code: a program in bin/ or a library in lib/.
std::filesystem::path find_root() {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&find_root), &info, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool is_program = object == nullptr || *object->l_name == '\0';
  return std::filesystem::weakly_canonical(is_program ? "/proc/self/exe" : object->l_name)
      .parent_path()
      .parent_path();
}

// Found on loading, as the library's path may be relative to a folder that the caller then leaves.
[[maybe_unused]] const std::filesystem::path& kRoot = installation_root();

}  // namespace

const std::filesystem::path& installation_root() {
  static const std::filesystem::path root = find_root();
  return root;
}

bool has_nvidia_driver() {
  return access("/dev/nvidiactl", F_OK) == 0 || access("/usr/lib/wsl/lib/libcuda.so.1", F_OK) == 0;
}

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

uint32_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return sysconf(_SC_NPROCESSORS_ONLN);
  return CPU_COUNT(&cores);
}

void move_to_core(uint32_t number) {
  cpu_set_t all;
  if (sched_getaffinity(0, sizeof all, &all) != 0) return;
  int core = -1;
  for (int64_t left = number % CPU_COUNT(&all); left >= 0;) {
    ++core;
    if (CPU_ISSET(core, &all)) --left;
  }
  if (sched_getcpu() == core) return;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(core, &one);
  sched_setaffinity(0, sizeof one, &one);
  sched_setaffinity(0, sizeof all, &all);
}

}  // namespace slimelab::host
