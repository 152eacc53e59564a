#include <algorithm>

#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/plugin.hpp"
#include "solver/crossing.cuh"
#include "solver/finding.cuh"
#include "solver/layout.hpp"
#include "solver/mismatches.hpp"
#include "solver/solving.cuh"

namespace slimelab::solver {

/// The Tables in device memory, uploaded on first use.
class DeviceTables {
 public:
  Tables view() {
    if (gained_.size() == 0) {
      even_.upload(StripTable::even().words());
      even_or_gained_.upload(StripTable::even_or_gained().words());
      near_.upload(NearTable::all_masks());
      gained_.upload(RedrawTable::gained().states());
      gained_starts_.upload(RedrawTable::gained().starts());
    }
    return {StripTable::even().view(even_.data()),
            StripTable::even_or_gained().view(even_or_gained_.data()),
            NearTable{near_.data()},
            {gained_.view(), gained_starts_.view()}};
  }

 private:
  cuda::Buffer<uint64_t> even_, even_or_gained_, near_, gained_;
  cuda::Buffer<uint32_t> gained_starts_;
};

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() {
    Description about = description(kCudaPrices);
    about.options.push_back(shared_memory_option());
    return about;
  }

  static Plan plan(const Query& query, const Options& options) {
    return Layout(query, options, kCudaPrices).plan();
  }

  void prepare(const Query& query, const Options& options) {
    layout_ = Layout(query, options, kCudaPrices);
    for (cuda::Pacer* pacer : {&finding_pacer_, &solving_pacer_, &redraw_pacer_}) {
      pacer->prepare(query, options);
    }
    tables_ = device_tables_.view();
    cells_.upload(layout_.cells().cells());
    families_.upload(layout_.cells().families());
    members_.upload(layout_.cells().members());
    ranges_.upload(query.seeds.ranges());
    search_ = layout_.search(cells_.view(), ranges_.view());
    hits_.prepare(options);
    const Pattern on_host = layout_.cells().pattern();
    const size_t hits = cuda::HitBuffer::capacity(options);
    finding_.prepare(on_host, tables_.even, shared_room(options), 8 * hits);
    if (crosses()) {
      crossing_.prepare(on_host, hits);
    } else {
      solving_ = Solving(layout_.method(), shared_room(options));
    }
    cuda::resident_blocks(redraw_pass<true>, kRowThreads);
    redraw_blocks_ = cuda::resident_blocks(redraw_pass<false>, kRowThreads);
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    main_pass(layout_[part.index], sink);
    const Piece redrawn = layout_.redraw_piece(part.index);
    if (blocks_for(redrawn.gained) != 0) run_redraw_pass(redrawn, sink);
  }

 private:
  bool crosses() const { return layout_.method().sharing == Sharing::kCross; }

  /// Any of the three steps may take nearly all of this, so each has a pacer that finds out.
  double part_seconds() const { return layout_.plan().seconds / layout_.plan().parts; }

  void main_pass(const Piece& piece, Sink& sink) {
    const uint64_t count =
        finding_.list(search_.pattern, piece, part_seconds(), finding_pacer_, sink);
    if (count > finding_.room().size) return run_in_halves(piece, sink);
    const View<PackedRoot> all{finding_.room().data, static_cast<uint32_t>(count)};
    if (!crosses()) {
      solve(all, solving_.roots_at_once(piece), sink,
            [&](View<PackedRoot> roots, cuda::HitWriter out) {
              solving_.start(search_, tables_.near, roots, piece, out);
            });
    } else if (count != 0) {
      crossing_.for_each_batch(search_.pattern, piece, all, sink, [&](View<PackedRoot> batch) {
        solve(batch, crossing_.roots_at_once(), sink,
              [&](View<PackedRoot> roots, cuda::HitWriter out) {
                crossing_.start(search_, roots, piece, out);
              });
      });
    }
  }

  /// Calls start(roots, out) for as many of `all` as a launch should take.
  template <class Start>
  void solve(View<PackedRoot> all, uint64_t at_once, Sink& sink, Start start) {
    const double seconds = part_seconds() * all.size / std::max(layout_.roots_per_part(), 1.0);
    solving_pacer_.cut({all.size, seconds, at_once}, [&](uint64_t first, uint64_t end) {
      return collect(sink, "middles", [&](cuda::HitWriter out) {
        start({all.data + first, static_cast<uint32_t>(end - first)}, out);
      });
    });
  }

  template <class Launch>
  double collect(Sink& sink, const char* phase, Launch launch) {
    const double seconds = hits_.collect(sink, launch);
    sink.phase_time(phase, seconds);
    return seconds;
  }

  /// For a piece with more roots than the list holds. Those of one low state in one row always fit.
  void run_in_halves(const Piece& piece, Sink& sink) {
    const auto [first, end] = piece.lows;
    const uint32_t rows = piece.z.classes;
    if (end - first > 1) {
      main_pass({piece.x, piece.z, {first, (first + end) / 2}, {}}, sink);
      main_pass({piece.x, piece.z, {(first + end) / 2, end}, {}}, sink);
    } else {
      main_pass({piece.x, piece.z.only(0, rows / 2), piece.lows, {}}, sink);
      main_pass({piece.x, piece.z.only(rows / 2, rows), piece.lows, {}}, sink);
    }
  }

  void run_redraw_pass(const Piece& piece, Sink& sink) {
    const RowWork work{piece, &Piece::gained};
    const uint64_t blocks_per_unit = families_.size() * piece.z.repeats * work.blocks_per_unit();
    const cuda::Pacer::Work paced{work.units(), part_seconds(), redraw_blocks_ / blocks_per_unit};
    redraw_pacer_.cut(paced, [&](uint32_t first, uint32_t end) {
      const Piece slice = work.slice(first, end);
      const dim3 grid(slice.z.classes * slice.z.repeats, blocks_for(slice.gained),
                      families_.size());
      const auto kernel =
          slice.x.classes >= kFewestClassesToSweep ? redraw_pass<true> : redraw_pass<false>;
      return collect(sink, "redraws", [&](cuda::HitWriter out) {
        kernel<<<grid, kRowThreads>>>(search_, tables_, families_.data(), members_.data(), slice,
                                      out);
      });
    });
  }

  Layout layout_;
  Search search_{};
  Tables tables_{};
  Finding finding_;
  Solving solving_;
  Crossing crossing_;
  uint64_t redraw_blocks_ = 1;  // that the device runs at once
  DeviceTables device_tables_;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<Family> families_;
  cuda::Buffer<uint32_t> members_;

  cuda::Buffer<SeedRange> ranges_;

  cuda::HitBuffer hits_;
  cuda::Pacer finding_pacer_, solving_pacer_, redraw_pacer_;
};

}  // namespace slimelab::solver

SLIMELAB_PLUGIN(slimelab::solver::WithMismatches<slimelab::solver::Cuda>)
