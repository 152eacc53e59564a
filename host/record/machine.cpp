#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

#include "record/record.hpp"
#include "workers/cluster.hpp"

namespace slimelab::host {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return trim(line.substr(line.find(':') + 1));
  }
  return "unknown CPU";
}

}  // namespace

// Records are passed around, so they name neither the host nor the user.
Machine this_machine() {
  utsname system{};
  uname(&system);
  return {.cpu = cpu_name(),
          .system = fmt::format("{} {}", system.sysname, system.machine),
          .compiler = SLIMELAB_COMPILER,
          .cores = usable_cores(),
          .memory_bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

std::string now_text() {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace slimelab::host
