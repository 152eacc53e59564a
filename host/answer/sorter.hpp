// Sorts any number of plain values in bounded memory: sorted runs go to a temporary file, and are
// merged as they are read.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "answer/scratch_file.hpp"

namespace slimelab::host {

template <class T, class Less>
class Sorter {
 public:
  explicit Sorter(Less less = {}, size_t run_length = 1 << 20)
      : less_(less), run_length_(run_length) {}

  void add(const T& value) {
    memory_.push_back(value);
    if (memory_.size() == run_length_) spill();
  }

  /// Call once, after the last add() and before the first read().
  void finish() {
    if (!file_ && memory_.size() < run_length_ / 16) {
      return std::sort(memory_.begin(), memory_.end(), less_);
    }
    spill();
    memory_.shrink_to_fit();
  }

  class Reader {
   public:
    explicit Reader(const Sorter& sorter) : sorter_(&sorter) {
      if (!sorter.memory_.empty()) runs_.push_back({0, 0, sorter.memory_});
      for (size_t start = 0; start < sorter.spilled_; start += sorter.run_length_) {
        refill(runs_.emplace_back(start, std::min(start + sorter.run_length_, sorter.spilled_)));
      }
      for (Run& run : runs_) heap_.push_back(&run);
      std::make_heap(heap_.begin(), heap_.end(), later());
    }

    std::optional<T> next() {
      if (heap_.empty()) return std::nullopt;
      std::pop_heap(heap_.begin(), heap_.end(), later());
      Run& run = *heap_.back();
      const T value = run.unread.front();
      run.unread = run.unread.subspan(1);
      if (run.unread.empty() && run.start < run.end) refill(run);
      if (run.unread.empty()) {
        heap_.pop_back();
      } else {
        std::push_heap(heap_.begin(), heap_.end(), later());
      }
      return value;
    }

   private:
    struct Run {
      Run(size_t from, size_t to, std::span<const T> values = {})
          : start(from), end(to), unread(values) {}
      size_t start, end;  ///< what is still in the file
      std::span<const T> unread;
      std::vector<T> block;
    };

    auto later() const {
      return [this](Run* a, Run* b) { return sorter_->less_(b->unread[0], a->unread[0]); };
    }

    void refill(Run& run) const {
      run.block.resize(std::min<size_t>(2048, run.end - run.start));
      sorter_->file_->read(run.start * sizeof(T), std::as_writable_bytes(std::span(run.block)));
      run.start += run.block.size();
      run.unread = run.block;
    }

    const Sorter* sorter_;
    std::vector<Run> runs_;
    std::vector<Run*> heap_;
  };

  Reader read() const { return Reader(*this); }

 private:
  void spill() {
    if (!file_) file_.emplace();
    std::sort(memory_.begin(), memory_.end(), less_);
    file_->append(std::as_bytes(std::span(memory_)));
    spilled_ += memory_.size();
    memory_.clear();
  }

  Less less_;
  size_t run_length_;
  std::vector<T> memory_;
  std::optional<ScratchFile> file_;
  size_t spilled_ = 0;
};

}  // namespace slimelab::host
