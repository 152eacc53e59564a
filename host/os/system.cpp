#include "os/system.hpp"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include "base/lazy.hpp"
#include "base/text.hpp"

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

std::string read_cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return trim(line.substr(line.find(':') + 1));
  }
  return "unknown CPU";
}

// Found on loading, as the library's path may be relative to a folder that the caller then leaves.
[[maybe_unused]] const std::filesystem::path& kRoot = installation_root();

}  // namespace

const std::filesystem::path& installation_root() {
  static const std::filesystem::path root = find_root();
  return root;
}

std::filesystem::path cache_folder() {
  const char* chosen = std::getenv("XDG_CACHE_HOME");
  if (chosen != nullptr && *chosen == '/') return chosen;
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? std::filesystem::path(home) / ".cache" : "";
}

const std::string& cpu_name() {
  static constinit Lazy name(read_cpu_name);  // the kernel takes its time over that file
  return name.get();
}

std::string system_name() {
  utsname system{};
  uname(&system);
  return std::string(system.sysname) + ' ' + system.machine;
}

uint64_t memory_bytes() {
  return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

double thread_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

void* function_in(const std::string& library, const char* name, std::string& why_not,
                  bool is_global) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | (is_global ? RTLD_GLOBAL : RTLD_LOCAL));
  why_not = handle == nullptr ? dlerror() : "";
  return handle != nullptr ? dlsym(handle, name) : nullptr;
}

void after_each_fork(void (*in_child)()) {
  pthread_atfork(nullptr, nullptr, in_child);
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
