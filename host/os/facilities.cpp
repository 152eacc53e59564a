#include "os/facilities.hpp"

#include <fcntl.h>
#include <hwy/contrib/sort/vqsort.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "os/system.hpp"

namespace slimelab::host {
namespace {

/// The other threads start only when there is work for them. When it is destroyed, it lets the
/// tasks finish, and drops what they throw.
class TaskGroup final : public Tasks {
 public:
  explicit TaskGroup(uint32_t threads) : threads_(host_threads(threads)) {}

  uint32_t threads() const override { return threads_; }
  bool is_callers_thread() const override { return std::this_thread::get_id() == caller_; }

  /// If many tasks wait, it runs one itself, so their memory is bounded.
  void add(Task task) override {
    std::unique_lock lock(mutex_);
    if (running_ + waiting_.size() >= others_.size() && others_.size() + 1 < threads_)
      others_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    waiting_.push_back(std::move(task));
    has_task_.notify_one();
    if (threads_ == 1 || waiting_.size() > 2 * size_t{threads_}) run_next(lock);
    if (error_) std::rethrow_exception(error_);
  }

  void wait(const Task& meanwhile) override {
    constexpr std::chrono::milliseconds kMoment(20);
    std::unique_lock lock(mutex_);
    while (!waiting_.empty()) run_next(lock);
    while (!is_idle_.wait_for(lock, kMoment, [this] { return running_ == 0; })) {
      lock.unlock();
      if (meanwhile) meanwhile();
      lock.lock();
    }
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_task_.wait(lock, stop, [this] { return !waiting_.empty(); })) run_next(lock);
  }

  void run_next(std::unique_lock<std::mutex>& lock) {
    Task task = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    lock.unlock();
    std::exception_ptr error;
    try {
      std::exchange(task, nullptr)();
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (!error_) error_ = error;
    if (--running_ == 0) is_idle_.notify_all();
  }

  uint32_t threads_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::condition_variable is_idle_;
  std::deque<Task> waiting_;
  size_t running_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> others_;  ///< they end first
};

/// /tmp is memory on many systems, and the hits come here because they do not fit in memory.
std::string scratch_folder() {
  if (const char* chosen = std::getenv("TMPDIR"); chosen != nullptr && *chosen != '\0')
    return chosen;
  for (const char* folder : {"/var/tmp", "/tmp", "."}) {
    struct statfs system {};
    if (statfs(folder, &system) != 0 || access(folder, W_OK) != 0) continue;
    if (system.f_type != TMPFS_MAGIC && system.f_type != RAMFS_MAGIC) return folder;
  }
  return "/tmp";
}

/// It has no name, and so cannot be left behind.
class ScratchFile : public Scratch {
 public:
  ScratchFile() {
    std::string name = folder_ + "/slimelab-XXXXXX";
    fd_ = mkostemp(name.data(), O_CLOEXEC);
    if (fd_ < 0) fail();
    unlink(name.c_str());
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() override { close(fd_); }

  void write(size_t offset, std::span<const std::byte> bytes) const override {
    while (!bytes.empty()) {
      const ssize_t written = pwrite(fd_, bytes.data(), bytes.size(), offset);
      if (written < 0) fail();
      bytes = bytes.subspan(written);
      offset += written;
    }
  }

  void read(size_t offset, std::span<std::byte> bytes) const override {
    if (pread(fd_, bytes.data(), bytes.size(), offset) != std::ssize(bytes)) fail();
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(
        cause, std::generic_category(),
        "cannot sort the hits in the folder " + folder_ + " (TMPDIR names another)");
  }

  std::string folder_ = scratch_folder();
  int fd_;
};

}  // namespace

uint32_t host_threads(uint32_t asked) {
  // One thread takes in the hits and one writes them, so more would only hold memory.
  constexpr uint32_t kMostThreads = 32;
  return std::min({asked != 0 ? asked : kMostThreads, usable_cores(), kMostThreads});
}

Facilities machine_facilities() {
  return {[](uint32_t threads) -> std::unique_ptr<Tasks> {
            return std::make_unique<TaskGroup>(threads);
          },
          []() -> std::unique_ptr<Scratch> { return std::make_unique<ScratchFile>(); },
          [](std::span<uint64_t> numbers) {
            hwy::Sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
          }};
}

}  // namespace slimelab::host
