#pragma once

#include <cstdint>

#include "base/context.hpp"
#include "base/stopwatch.hpp"

namespace slimelab::host {

/// A loop of the host's own that may take a while. It shows its progress, and heeds a stop. One
/// that ends within a moment does neither.
class LongWork {
 public:
  LongWork(const Context& context, std::string title, uint64_t steps)
      : context_(context), title_(std::move(title)), steps_(steps) {}
  LongWork(const LongWork&) = delete;
  LongWork& operator=(const LongWork&) = delete;

  ~LongWork() {
    if (is_shown_) show_progress(context_, {.title = title_, .share = share(), .is_last = true});
  }

  /// Throws Interrupted.
  void advance(uint64_t steps = 1) {
    done_ += steps;
    if (since_asked_.seconds() < 0.1) return;
    since_asked_.restart();
    check_interrupt(context_);
    if (++times_asked_ % 2 != 0) return;
    is_shown_ = true;
    show_progress(context_, {title_, share()});
  }

 private:
  double share() const { return done_ >= steps_ ? 1 : static_cast<double>(done_) / steps_; }

  const Context& context_;
  std::string title_;
  uint64_t steps_, done_ = 0, times_asked_ = 0;
  bool is_shown_ = false;
  Stopwatch since_asked_;
};

}  // namespace slimelab::host
