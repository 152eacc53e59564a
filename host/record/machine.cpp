#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include "base/lazy.hpp"
#include "os/system.hpp"
#include "record/record.hpp"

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
  static constinit Lazy cpu(cpu_name);  // the kernel takes its time over that file
  utsname system{};
  uname(&system);
  return {.cpu = cpu.get(),
          .system = fmt::format("{} {}", system.sysname, system.machine),
          .compiler = SLIMELAB_COMPILER,
          .cores = usable_cores(),
          .memory_bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

std::string now_text() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &utc))};
}

}  // namespace slimelab::host
