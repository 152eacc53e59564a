// Random numbers that are the same on every machine.
#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace slimelab::host::check {

/// The standard's distributions differ between libraries, so these use the engine's bits alone.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(bits() % static_cast<uint64_t>(most - least + 1));
  }
  bool one_in(int64_t n) { return between(1, n) == 1; }

  template <class List>
  const auto& one_of(const List& list) {
    return list[bits() % list.size()];
  }

  template <class T>
  void shuffle(std::vector<T>& list) {
    for (size_t left = list.size(); left > 1; --left)
      std::swap(list[left - 1], list[bits() % left]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace slimelab::host::check
