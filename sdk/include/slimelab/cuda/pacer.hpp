// Cuts a part into launches of about 50 ms on the card at hand. A longer one freezes a desktop, and
// Windows resets a card that is busy for two seconds.
//
// Work is sized by its *planned* seconds: a rough cost on an H100, as in a Plan. The pacer learns
// from each launch how many of those this card gets through in the time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include "slimelab/scanner.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::cuda {

class Pacer {
 public:
  /// Units that cost about the same, and can be launched in any grouping.
  struct Work {
    uint64_t units;
    double seconds;      ///< planned, for all of them
    uint64_t grain = 1;  ///< those that the card runs at once, so that fewer would end no sooner
  };

  static Option option() {
    return Option::number("launch-ms", "50", "how long a launch should keep the GPU busy");
  }

  static double launch_seconds(const Options& options) {
    const double milliseconds = options.number("launch-ms");
    if (milliseconds >= 0.1 && milliseconds <= 10'000) return milliseconds / 1e3;
    throw BadOption("launch-ms must be from 0.1 to 10000, not " + options.text("launch-ms"));
  }

  /// Another query's plan may be off by another factor, so each starts with a short launch. Only
  /// one of the same shape as the last, as in a race, goes on at its pace.
  void prepare(const Query& query, const Options& options) {
    goal_ = launch_seconds(options);
    const Stencil& stencil = query.stencils.front();
    const Shape shape{query.anchors(),       query.region.width,   query.count_only,
                      query.stencils.size(), stencil.cells.size(), stencil.width,
                      stencil.threshold};
    if (std::exchange(shape_, shape) != shape) speed_ = std::min(speed_, kFirstSpeed);
  }

  /// Calls launch(first, end) for one range of units after another. That waits for the device and
  /// returns the seconds that it took, as HitBuffer::collect() and Timer::time() do.
  template <class Launch>
  void cut(const Work& work, Launch launch) {
    const uint64_t grain = std::max<uint64_t>(work.grain, 1);
    for (uint64_t first = 0; first < work.units;) {
      const uint64_t left = work.units - first;
      const double each = work.seconds / static_cast<double>(work.units);
      const double launches = std::clamp(std::round(left * each / (speed_ * goal_)), 1.0, 0x1p62);
      const uint64_t share = ceil_div(left, static_cast<uint64_t>(launches));
      const uint64_t count = std::min(ceil_div(share, grain) * grain, left);
      learn(count * each, launch(first, first + count));
      first += count;
    }
  }

  /// Calls launch(slice) for slices of a Tiling's piece: of its seeds, its rows or its columns,
  /// whichever it has most of.
  template <class Launch>
  void cut(const Piece& piece, double seconds_per_anchor, Launch launch) {
    const auto width = static_cast<uint64_t>(piece.region.width);
    const auto height = static_cast<uint64_t>(piece.region.height);
    const uint64_t units = std::max({piece.seed_count, height, width});
    const double seconds = seconds_per_anchor * area(piece.region) * piece.seed_count;
    cut({units, seconds}, [&](uint64_t first, uint64_t end) {
      Piece slice = piece;
      const auto narrow = [&](auto& start, auto& size) {
        start += static_cast<int64_t>(first);
        size = static_cast<int64_t>(end - first);
      };
      if (units == piece.seed_count) {
        narrow(slice.first_seed, slice.seed_count);
      } else if (units == height) {
        narrow(slice.region.z0, slice.region.height);
      } else {
        narrow(slice.region.x0, slice.region.width);
      }
      return launch(slice);
    });
  }

 private:
  using Shape = std::tuple<double, int64_t, bool, size_t, size_t, int32_t, int32_t>;

  /// The first launch then lasts 0.3 s at most on a card that is 30 times slower than an H100.
  static constexpr double kFirstSpeed = 1.0 / 8;

  /// Work that seems faster than this had a poor plan, which may be less poor for the next part.
  static constexpr double kMostSpeed = 4;

  static constexpr double kMostGrowth = 8;  // from one launch to the next

  /// A short launch is mostly overhead, so it can show that a card is fast, but not that it is
  /// slow.
  void learn(double planned, double measured) {
    const double seen = std::min(planned / std::max(measured, goal_ / kMostGrowth), kMostSpeed);
    const bool was_short = measured < goal_ / 4;
    if (seen > 0) speed_ = was_short ? std::max(speed_, seen) : seen;
  }

  Shape shape_{};
  double goal_ = 0.05;
  double speed_ = kFirstSpeed;  // planned seconds for each real one
};

}  // namespace slimelab::cuda
