// Sorts any number of plain values in bounded memory. Sorted runs go to a temporary file. The whole
// is then read in slices, each merged from its stretch of every run, so any number of threads can
// read it at once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "answer/facilities.hpp"

namespace slimelab::host {

template <class T, class Less>
class Sorter {
 public:
  explicit Sorter(Facilities facilities, Less less = {}, size_t run_length = (8 << 20) / sizeof(T))
      : facilities_(facilities),
        less_(less),
        run_length_(facilities.scratch ? run_length : SIZE_MAX),
        mark_gap_(std::min<size_t>(run_length / 64, 512)) {}

  /// Any number of threads may call it at once. The one that fills a run sorts it.
  void add(std::span<const T> values) {
    std::unique_lock lock(mutex_);
    while (!values.empty()) {
      const auto some = values.first(std::min(values.size(), run_length_ - memory_.size()));
      memory_.insert(memory_.end(), some.begin(), some.end());
      values = values.subspan(some.size());
      if (memory_.size() == run_length_) spill(lock);
    }
  }

  /// Call it after the last add(), and before all that follows here.
  void finish() {
    std::unique_lock lock(mutex_);
    if (!borders_.empty()) return;
    if (!file_ && memory_.size() < run_length_ / 4) return sort(memory_);
    if (!memory_.empty()) spill(lock);
    memory_ = std::vector<T>();
    choose_borders();
  }

  size_t slices() const {
    return file_ ? borders_.size() : (memory_.size() + slice_length() - 1) / slice_length();
  }

  /// The slices, one after another, are all values in order. None is empty.
  std::vector<T> slice(size_t index) const {
    if (!file_) {
      const auto rest = std::span(memory_).subspan(index * slice_length());
      return {rest.begin(), rest.begin() + std::min(rest.size(), slice_length())};
    }
    const Mark* end = index + 1 < borders_.size() ? &borders_[index + 1] : nullptr;
    std::vector<T> values;
    std::vector<size_t> ends;
    values.reserve(2 * slice_length());
    for (const Run& run : runs_) {
      if (append_stretch(run, borders_[index], end, values)) ends.push_back(values.size());
    }
    if (ends.size() > 1) merge(values, ends);
    return values;
  }

  /// Those values of a slice that the next value of the whole equals.
  std::vector<T> repeats_in(size_t index) const {
    std::vector<T> values = slice(index);
    if (index + 1 < slices())
      values.push_back(file_ ? borders_[index + 1].value : memory_[(index + 1) * slice_length()]);
    std::vector<T> repeats;
    for (size_t i = 1; i < values.size(); ++i) {
      if (values[i - 1] == values[i]) repeats.push_back(values[i]);
    }
    return repeats;
  }

 private:
  /// A value and its index in the file. That breaks ties, so equal values cannot swell a slice.
  struct Mark {
    T value;
    size_t index;
  };

  struct Run {
    size_t end;               ///< an index in the file
    std::vector<Mark> marks;  ///< its first value, and one every mark_gap_ from there
  };

  bool is_before(const Mark& a, const Mark& b) const {
    return less_(a.value, b.value) || (!less_(b.value, a.value) && a.index < b.index);
  }

  static constexpr bool kHasNumbers =
      std::is_same_v<T, uint64_t> && std::is_same_v<Less, std::less<>>;

  void sort(std::span<T> values) const {
    if constexpr (kHasNumbers) {
      if (facilities_.sort) return facilities_.sort(values);
    }
    std::ranges::sort(values, less_);
  }

  /// Sorts values that consist of sorted stretches. `ends` says where each of those ends.
  void merge(std::span<T> values, std::span<const size_t> ends) const {
    if (kHasNumbers && facilities_.sort) return sort(values);
    const auto start = [&](size_t stretch) {
      return values.begin() + (stretch == 0 ? 0 : ends[std::min(stretch, ends.size()) - 1]);
    };
    for (size_t width = 1; width < ends.size(); width *= 2) {
      for (size_t first = 0; first + width < ends.size(); first += 2 * width)
        std::inplace_merge(start(first), start(first + width), start(first + 2 * width), less_);
    }
  }

  void spill(std::unique_lock<std::mutex>& lock) {
    if (!file_) file_ = facilities_.scratch();
    std::vector<T> values = std::exchange(memory_, {});
    memory_.reserve(run_length_);
    const size_t start = std::exchange(spilled_, spilled_ + values.size());
    lock.unlock();

    sort(values);
    file_->write(start * sizeof(T), std::as_bytes(std::span(values)));
    Run run{start + values.size(), {}};
    for (size_t i = 0; i < values.size(); i += mark_gap_)
      run.marks.push_back({values[i], start + i});

    lock.lock();
    runs_.push_back(std::move(run));
  }

  /// A slice reads from every run, so it must grow with their number to keep those reads
  /// worthwhile.
  size_t marks_per_slice() const { return std::max<size_t>(32, runs_.size() / 4); }
  size_t slice_length() const { return marks_per_slice() * mark_gap_; }

  void choose_borders() {
    std::vector<Mark> marks;
    for (const Run& run : runs_) marks.insert(marks.end(), run.marks.begin(), run.marks.end());
    std::ranges::sort(marks, std::bind_front(&Sorter::is_before, this));
    for (size_t i = 0; i < marks.size(); i += marks_per_slice()) borders_.push_back(marks[i]);
  }

  /// Appends a run's values from `first` until `end`, and returns whether there are any.
  bool append_stretch(const Run& run, const Mark& first, const Mark* end,
                      std::vector<T>& values) const {
    const auto before = std::bind_front(&Sorter::is_before, this);
    const auto above = std::ranges::upper_bound(run.marks, first, before);
    const auto beyond = end ? std::ranges::lower_bound(run.marks, *end, before) : run.marks.end();
    if (beyond == run.marks.begin()) return false;
    const size_t from = (above == run.marks.begin() ? above : above - 1)->index;
    std::vector<T> read((beyond == run.marks.end() ? run.end : beyond->index) - from);
    file_->read(from * sizeof(T), std::as_writable_bytes(std::span(read)));

    const auto place_of = [&](const Mark& border) {
      return std::ranges::partition_point(read, [&](const T& value) {
        return before(Mark{value, from + (&value - read.data())}, border);
      });
    };
    const size_t size_before = values.size();
    values.insert(values.end(), place_of(first), end ? place_of(*end) : read.end());
    return values.size() > size_before;
  }

  Facilities facilities_;
  Less less_;
  size_t run_length_, mark_gap_;
  std::mutex mutex_;
  std::vector<T> memory_;
  std::unique_ptr<Scratch> file_;
  size_t spilled_ = 0;
  std::vector<Run> runs_;
  std::vector<Mark> borders_;  ///< the first value of each slice
};

}  // namespace slimelab::host
