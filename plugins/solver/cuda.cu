#include <algorithm>

#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/plugin.hpp"
#include "solver/layout.hpp"
#include "solver/rows.cuh"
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
    }
    return {StripTable::even().view(even_.data()),
            StripTable::even_or_gained().view(even_or_gained_.data()), NearTable{near_.data()},
            gained_.view()};
  }

 private:
  cuda::Buffer<uint64_t> even_, even_or_gained_, near_, gained_;
};

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() {
    Description about = description();
    about.options.push_back(shared_memory_option());
    return about;
  }

  static Plan plan(const Query& query, const Options& options) {
    return Layout(query, options, kCudaRates).plan();
  }

  void prepare(const Query& query, const Options& options) {
    layout_ = Layout(query, options, kCudaRates);
    for (cuda::Pacer* pacer : {&finding_pacer_, &solving_pacer_, &redraw_pacer_}) {
      pacer->prepare(query, options);
    }
    tables_ = device_tables_.view();
    cells_.upload(layout_.cells().cells());
    families_.upload(layout_.cells().families());
    members_.upload(layout_.cells().members());
    ranges_.upload(query.seeds.ranges());
    search_ = layout_.search(cells_.view(), ranges_.view());
    root_count_.resize(1);
    hits_.prepare(options);
    roots_.resize_to_fit(std::max(8 * cuda::HitBuffer::capacity(options), kPeriodX), kPeriodX);
    solving_ = Solving(layout_.method(), shared_room(options));
    finding_blocks_ = cuda::resident_blocks(find_roots, kRowThreads);
    redraw_blocks_ = cuda::resident_blocks(redraw_pass, kRowThreads);
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const Piece piece = layout_[part.index];
    main_pass(piece, sink);
    if (blocks_for(piece.gained) != 0) run_redraw_pass(piece, sink);
  }

 private:
  /// Any of the three kernels may take nearly all of this, so each has a pacer that finds out.
  double part_seconds() const { return layout_.plan().seconds / layout_.plan().parts; }

  void main_pass(const Piece& piece, Sink& sink) {
    const uint64_t count = list_roots(piece, sink);
    if (count > roots_.size()) return run_in_halves(piece, sink);
    const double seconds = part_seconds() * count / std::max(layout_.roots_per_part(), 1.0);
    const cuda::Pacer::Work paced{count, seconds, solving_.roots_at_once(piece)};
    solving_pacer_.cut(paced, [&](uint64_t first, uint64_t end) {
      const View<Root> roots{roots_.data() + first, static_cast<uint32_t>(end - first)};
      return hits_.collect(sink, [&](cuda::HitWriter out) {
        solving_.start(search_, tables_.near, roots, piece, out);
      });
    });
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

  uint64_t list_roots(const Piece& piece, Sink& sink) {
    const RowWork work{piece, &Piece::lows};
    root_count_.zero();
    const cuda::Pacer::Work paced{work.units(), part_seconds(),
                                  finding_blocks_ / work.blocks_per_unit()};
    finding_pacer_.cut(paced, [&](uint32_t first, uint32_t end) {
      const Piece slice = work.slice(first, end);
      const dim3 grid(slice.z.classes, blocks_for(slice.lows));
      const RootWriter out{roots_.data(), roots_.view().size, root_count_.data(),
                           work.is_by_row() ? first : 0};
      const double seconds = timer_.time(
          [&] { find_roots<<<grid, kRowThreads>>>(search_.pattern, tables_.even, slice, out); });
      sink.device_time(seconds);
      return seconds;
    });
    return root_count_.download(1)[0];
  }

  void run_redraw_pass(const Piece& piece, Sink& sink) {
    const RowWork work{piece, &Piece::gained};
    const uint64_t blocks_per_unit = families_.size() * piece.z.repeats * work.blocks_per_unit();
    const cuda::Pacer::Work paced{work.units(), part_seconds(), redraw_blocks_ / blocks_per_unit};
    redraw_pacer_.cut(paced, [&](uint32_t first, uint32_t end) {
      const Piece slice = work.slice(first, end);
      const dim3 grid(slice.z.classes * slice.z.repeats, blocks_for(slice.gained),
                      families_.size());
      return hits_.collect(sink, [&](cuda::HitWriter out) {
        redraw_pass<<<grid, kRowThreads>>>(search_, tables_, families_.data(), members_.data(),
                                           slice, out);
      });
    });
  }

  Layout layout_;
  Search search_{};
  Tables tables_{};
  Solving solving_;
  uint64_t finding_blocks_ = 1, redraw_blocks_ = 1;  // that the device runs at once
  DeviceTables device_tables_;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<Family> families_;
  cuda::Buffer<uint32_t> members_;
  cuda::Buffer<unsigned long long> root_count_;
  cuda::Buffer<SeedRange> ranges_;
  cuda::Buffer<Root> roots_;
  cuda::HitBuffer hits_;
  cuda::Pacer finding_pacer_, solving_pacer_, redraw_pacer_;
  cuda::Timer timer_;
};

}  // namespace slimelab::solver

SLIMELAB_PLUGIN(slimelab::solver::Cuda)
