#include "schedule/part_queue.hpp"

#include <algorithm>

namespace slimelab::host {

std::vector<Batch> spread(const std::vector<Batch>& runs, uint64_t parts, uint64_t strips) {
  const uint64_t length = parts / strips + (parts % strips != 0 ? 1 : 0);
  std::vector<Batch> pieces;
  for (auto [first, left] : runs) {
    for (uint64_t count = 0; left > 0; first += count, left -= count) {
      count = std::min(left, length - first % length);
      pieces.push_back({first, count});
    }
  }
  constexpr uint64_t kGoldenShare = 0x9E3779B97F4A7C15;  // of 2^64
  std::ranges::sort(pieces, {}, [&](const Batch& piece) {
    return std::tuple(piece.first % length, piece.first / length * kGoldenShare);
  });
  return pieces;
}

PartQueue::PartQueue(const PartSet& done, uint64_t parts, uint64_t strips)
    : PartQueue(spread(done.gaps(parts), parts, strips)) {}

PartQueue::PartQueue(const std::vector<Batch>& runs) : runs_(runs.begin(), runs.end()) {
  for (const Batch& run : runs) size_ += run.count;
}

uint64_t PartQueue::strips_for(double estimated_seconds, bool may_be_stopped) {
  constexpr double kMostStrips = 1009;  // a prime, so that they fit no grid of parts
  const double wanted =
      may_be_stopped ? std::max(estimated_seconds / 0.02, 61.0) : estimated_seconds / 0.25;
  return static_cast<uint64_t>(std::clamp(wanted, 1.0, kMostStrips));
}

Batch PartQueue::take(uint64_t most, uint32_t threads) {
  const Batch run = runs_.front();
  runs_.pop_front();
  const Batch taken{run.first, std::min({most, size_ / (4 * threads) + 1, run.count})};
  if (taken.count < run.count) runs_.push_back({run.first + taken.count, run.count - taken.count});
  size_ -= taken.count;
  return taken;
}

uint64_t next_batch_size(Batch finished, double seconds, uint32_t threads) {
  const double wanted_seconds = std::clamp(threads * 1e-3, 0.02, 2.0);
  const double growth = std::min(wanted_seconds / std::max(seconds, 1e-9), 4.0);
  return static_cast<uint64_t>(std::clamp(growth * finished.count, 1.0, 1e15));
}

int32_t raised_threshold(const Stencil& stencil, int32_t before, int32_t wanted) {
  if (wanted <= before) return before;
  return stencil.is_for_groups() ? wanted : std::min(wanted, stencil.highest_score());
}

}  // namespace slimelab::host
