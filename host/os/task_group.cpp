#include "os/task_group.hpp"

#include <algorithm>

#include "os/system.hpp"

namespace slimelab::host {

uint32_t host_threads(uint32_t asked) {
  // One thread takes in the hits and one writes them, so more would only hold memory.
  constexpr uint32_t kMostThreads = 32;
  return std::min({asked != 0 ? asked : kMostThreads, usable_cores(), kMostThreads});
}

TaskGroup::TaskGroup(uint32_t threads) : threads_(host_threads(threads)) {}

TaskGroup::~TaskGroup() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  has_task_.notify_all();
  for (std::thread& thread : others_) thread.join();
}

void TaskGroup::add(Task task) {
  std::unique_lock lock(mutex_);
  if (running_ + waiting_.size() >= others_.size() && others_.size() + 1 < threads_)
    others_.emplace_back([this] { serve(); });
  waiting_.push_back(std::move(task));
  has_task_.notify_one();
  if (waiting_.size() > backlog()) run_next(lock);
  if (error_) std::rethrow_exception(error_);
}

void TaskGroup::wait(const Task& meanwhile) {
  std::unique_lock lock(mutex_);
  while (!waiting_.empty()) run_next(lock);
  while (
      !is_idle_.wait_for(lock, std::chrono::milliseconds(20), [this] { return running_ == 0; })) {
    lock.unlock();
    if (meanwhile) meanwhile();
    lock.lock();
  }
  if (error_) std::rethrow_exception(error_);
}

void TaskGroup::run_next(std::unique_lock<std::mutex>& lock) {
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

void TaskGroup::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_task_.wait(lock, [this] { return is_closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    run_next(lock);
  }
}

}  // namespace slimelab::host
