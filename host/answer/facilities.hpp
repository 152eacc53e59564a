// What long answers borrow from the machine: threads, a disk and vector instructions. The defaults
// need none of them, and serve the web page.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>

namespace slimelab::host {

/// Runs tasks on some threads. One of those is the caller's, which alone may use it.
class Tasks {
 public:
  using Task = std::function<void()>;

  virtual ~Tasks() = default;

  virtual uint32_t threads() const { return 1; }
  virtual bool is_callers_thread() const { return true; }

  /// It may run the task or another at once. Throws what an earlier task has thrown.
  virtual void add(Task task) { std::exchange(task, nullptr)(); }

  /// Helps until all tasks are done, and then throws what one has thrown. While it is idle, it
  /// calls `meanwhile` now and then.
  virtual void wait(const Task& /*meanwhile*/) {}
  void wait() { wait(nullptr); }
};

/// Room for bytes that need not fit in memory. Any number of threads may use it at once.
class Scratch {
 public:
  virtual ~Scratch() = default;
  virtual void write(size_t offset, std::span<const std::byte> bytes) const = 0;
  virtual void read(size_t offset, std::span<std::byte> bytes) const = 0;
};

struct Facilities {
  /// With 0, it takes all cores.
  std::unique_ptr<Tasks> (*tasks)(uint32_t threads) = [](uint32_t) {
    return std::make_unique<Tasks>();
  };

  /// Without it, everything stays in memory.
  std::unique_ptr<Scratch> (*scratch)() = nullptr;

  /// If there is a way that beats even a merge.
  void (*sort)(std::span<uint64_t> numbers) = nullptr;
};

}  // namespace slimelab::host
