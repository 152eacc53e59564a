// The host's own work on several cores.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace slimelab::host {

/// Runs tasks on some threads. One of those is the caller's, which alone may use the group, and the
/// others start only when there is work for them.
class TaskGroup {
 public:
  using Task = std::function<void()>;

  /// With 0, it takes all cores. It never takes more threads than there are cores.
  explicit TaskGroup(uint32_t threads);
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;

  /// Lets the tasks finish, and drops what they throw.
  ~TaskGroup();

  uint32_t threads() const { return threads_; }

  /// How many tasks may wait. Beyond that, add() runs one itself, so their memory is bounded.
  size_t backlog() const { return threads_ == 1 ? 0 : 2 * size_t{threads_}; }

  /// Throws what an earlier task has thrown.
  void add(Task task);

  /// Helps until all tasks are done, and then throws what one has thrown. While it is idle, it
  /// calls `meanwhile` now and then.
  void wait(const Task& meanwhile = nullptr);

  bool is_callers_thread() const { return std::this_thread::get_id() == caller_; }

 private:
  void run_next(std::unique_lock<std::mutex>& lock);
  void serve();

  uint32_t threads_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::condition_variable has_task_, is_idle_;
  std::deque<Task> waiting_;
  size_t running_ = 0;
  bool is_closing_ = false;
  std::exception_ptr error_;
  std::vector<std::thread> others_;
};

/// The threads that a TaskGroup takes when it is asked for so many.
uint32_t host_threads(uint32_t asked);

}  // namespace slimelab::host
