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

#include "answer/facilities.hpp"

namespace slimelab::host {

/// The other threads start only when there is work for them.
class TaskGroup final : public Tasks {
 public:
  /// With 0, it takes all cores. It never takes more threads than there are cores.
  explicit TaskGroup(uint32_t threads);
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;

  /// Lets the tasks finish, and drops what they throw.
  ~TaskGroup() override;

  uint32_t threads() const override { return threads_; }

  /// How many tasks may wait. Beyond that, add() runs one itself, so their memory is bounded.
  size_t backlog() const { return threads_ == 1 ? 0 : 2 * size_t{threads_}; }

  void add(Task task) override;
  void wait(const Task& meanwhile) override;
  using Tasks::wait;
  bool is_callers_thread() const override { return std::this_thread::get_id() == caller_; }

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
