#include "support/program.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "support/subject.hpp"

namespace slimelab::test {
namespace {

std::string contents(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

double cpu_seconds(pid_t pid) {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
  return used.tv_sec + 1e-9 * used.tv_nsec;
}

}  // namespace

std::vector<std::string> Ended::rows(int columns) const {
  std::vector<std::string> lines;
  std::istringstream stream(out);
  std::string line;
  for (std::getline(stream, line); std::getline(stream, line);) {
    size_t end = 0;
    for (int i = 0; i < columns && end != std::string::npos; ++i) end = line.find(',', end + 1);
    lines.push_back(line.substr(0, end));
  }
  return lines;
}

Running::~Running() {
  if (pid_ == 0) return;
  signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Running::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

std::vector<pid_t> Running::children() const {
  std::vector<pid_t> found;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const std::string stat = contents(entry.path() / "stat");  // "PID (NAME) STATE PARENT ..."
    const size_t name_end = stat.rfind(')');
    if (name_end != std::string::npos && std::stoi(stat.substr(name_end + 4)) == pid_) {
      found.push_back(std::stoi(stat));
    }
  }
  return found;
}

Ended Running::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  Ended ended{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
              contents(logs_.string() + ".out"), contents(logs_.string() + ".err")};
  if ((ended.out + ended.err).find("\uFDD0") != std::string::npos)
    throw std::runtime_error("a key in this text was not spelt: " + ended.out + ended.err);
  return ended;
}

Ended Running::interrupt_under_way() {
  const auto has_worked = [](pid_t worker) { return cpu_seconds(worker) >= 0.5; };
  if (!eventually([&] { return std::ranges::any_of(children(), has_worked); }))
    throw std::runtime_error("the search did not get under way");
  signal(SIGINT);
  return wait();
}

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "slimelab-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  top_ = name;
  fs::create_directory(path());
  fs::create_directory(top_ / "cache");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(top_, ignored);
}

void Sandbox::write(const std::string& name, const std::string& bytes) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Sandbox::read(const std::string& name) const {
  return contents(path(name));
}

void Sandbox::edit(const std::string& name, const std::string& from, const std::string& to) const {
  std::string text = read(name);
  const size_t at = text.find(from);
  if (at == std::string::npos) throw std::runtime_error(name + " lacks " + from);
  write(name, text.replace(at, from.size(), to));
}

Running Sandbox::start(const std::string& command) {
  const fs::path logs = top_ / std::to_string(++started_);
  std::string script = fmt::format(
      "cd '{0}' && exec </dev/null >'{1}.out' 2>'{1}.err'\n"
      "export PATH='{2}/bin':$PATH PLUGINS='{2}/tests/plugins' SOURCE='{3}'\n"
      "export XDG_CACHE_HOME='{4}/cache'; unset SLIMELAB_PLUGIN_PATH NO_COLOR\n{5}",
      path().string(), logs.string(), root().string(), SLIMELAB_SOURCE_DIR, top_.string(), command);
  std::string bash = "bash";
  std::string flag = "-c";
  const std::array<char*, 4> arguments{bash.data(), flag.data(), script.data(), nullptr};
  pid_t pid = 0;
  if (posix_spawnp(&pid, "bash", nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot start bash");
  }
  return {pid, logs};
}

std::string memory_cap([[maybe_unused]] int megabytes) {
#ifdef __SANITIZE_ADDRESS__
  return "";  // the sanitizer needs terabytes of addresses
#else
  return fmt::format("ulimit -d {}; ", 1024 * megabytes);
#endif
}

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 12'000; ++tries) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

}  // namespace slimelab::test
