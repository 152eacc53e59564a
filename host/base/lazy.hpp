#pragma once

#include <atomic>
#include <memory>

namespace slimelab::host {

/// A global value that is made at its first use, and then kept. A static variable of a function
/// would take a lock meanwhile, on which a child that another thread forks would wait for ever.
template <class Value>
class Lazy {
 public:
  constexpr explicit Lazy(Value (*make)()) : make_(make) {}

  const Value& get() {
    const Value* value = value_;
    if (value != nullptr) return *value;
    auto made = std::make_unique<const Value>(make_());
    return value_.compare_exchange_strong(value, made.get()) ? *made.release() : *value;
  }

 private:
  Value (*make_)();
  std::atomic<const Value*> value_ = nullptr;
};

}  // namespace slimelab::host
