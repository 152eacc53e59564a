// Sifts for a quorum on the GPU. Bit-sliced sums count the odd cells of 32 classes at once.
//
// Most classes that pass have no even cell to spare. All their even cells must be slime, so they
// are visited as for an exact pattern. The whole warp visits each of the others. First each lane
// takes a column of repeats, and the warp tests one cell after another. When few repeats are left,
// each lane takes a cell, and the warp tests one repeat after another.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sieve/class_queue.cuh"
#include "sieve/quorum.hpp"
#include "slimelab/cuda/word_builder.cuh"

namespace slimelab::sieve {

class QuorumSifter {
 public:
  struct Cells {
    Quorum quorum;
    Judge judge;
    uint32_t offsets[Quorum::kMostCells]{};

    Cells(const Quorum& its_quorum, const Judge& its_judge) : quorum(its_quorum), judge(its_judge) {
      std::ranges::transform(quorum.cells, offsets, byte_offset);
    }
  };

  struct alignas(16) Workspace {
    uint32_t rows[2][kWarpSize / 2];  ///< one cell's row_term() in the even rows, and in the odd
    Offset cells[kWarpSize];          ///< from the anchor
    ClassQueue::Room room;
  };

  __device__ QuorumSifter(const Cells& cells, const Sweep& sweep, Workspace& space,
                          cuda::ThreadSink& sink)
      : cells_(cells),
        quorum_(cells.quorum),
        sweep_(sweep),
        space_(space),
        queue_(sweep, space.room),
        sink_(sink) {
    space.cells[threadIdx.x] =
        quorum_.from_anchor(quorum_.cells[min(threadIdx.x, quorum_.size - 1)]);
  }

  __device__ void sift(uint32_t line) {
    using Bits = Words<kWordsPerLane>;
    const auto read = [&](uint32_t cell, Bits& bits) {
      const uint32_t* words = sweep_.words_at(line, cells_.offsets[cell]);
      for (uint32_t i = 0; i < kWordsPerLane; ++i) bits.words[i] = words[i * kWarpSize];
    };
    BitSums<Bits, kCountBits> odd_cells;
    odd_cells.add(0, quorum_.size, read);
    Bits classes;
    Bits roomy{};
    Bits odd;
    if (quorum_.least < quorum_.size)
      quorum_.find_classes(odd_cells, quorum_.least + 1, roomy, odd);
    quorum_.find_classes(odd_cells, quorum_.least, classes, odd);
    if (!__any_sync(kWholeWarp, classes.any())) return;

    const Passed all[] = {{classes[0], roomy[0], odd[0]},
                          {classes[1], roomy[1], odd[1]},
                          {classes[2], roomy[2], odd[2]},
                          {classes[3], roomy[3], odd[3]}};
#pragma unroll 1  // so they leave the registers to the visits
    for (uint32_t i = 0; i < kWordsPerLane; ++i) take_classes(line, i * kWarpSize, all[i]);
  }

  __device__ void finish() {
    queue_.finish(*this);
  }

  /// For a class with no cell to spare.
  __device__ void visit(const Share& share) const {
    share.visit(
        EvenCells{space_.cells, quorum_.even_cells(share.whole_class(), kQuickCells), quorum_.salt},
        cells_.judge, sink_);
  }

 private:
  /// With no more repeats left than this, testing each is cheaper than one more cell in all.
  static constexpr int32_t kFewSurvivors = 4;

  /// A lane's cell in the class that is being visited.
  struct OwnCell {
    uint32_t x, z;
    Shared shared;
    bool is_even;
  };

  /// One word of a line.
  struct Passed {
    uint32_t classes;
    uint32_t roomy;  ///< those with an even cell to spare
    uint32_t odd;
  };

  /// The first even cells of a class. If there are too few, the last stands for the rest.
  struct EvenCells {
    const Offset* cells;
    uint32_t bits;
    Salt salt;

    __device__ Offset quick_cell(uint32_t c) const {
      uint32_t left = bits;
      for (; c > 0 && (left & (left - 1)) != 0; --c) left &= left - 1;
      return cells[lowest_bit(left)];
    }
  };

  /// Each lane brings the word of row first_row + lane.
  __device__ void take_classes(uint32_t line, uint32_t first_row, Passed passed) {
    const uint32_t row = first_row + threadIdx.x;
    const uint32_t classes = passed.classes & sweep_.inside(line, row);
    if (sweep_.has_few_repeats())
      return sweep_.verify_all(line, row, classes, passed.odd, cells_.judge, sink_);

    cuda::for_each_bit(classes & passed.roomy, [&](uint32_t lane, uint32_t bit) {
      visit_together(
          sweep_.class_at(line, first_row + lane, bit, __shfl_sync(kWholeWarp, passed.odd, lane)));
    });
    queue_.add(line, row, classes & ~passed.roomy, passed.odd, *this);
  }

  /// In a column, one of each pair of rows is worth a visit.
  __device__ static uint32_t row_of(const Class& found, uint32_t column, uint32_t pair) {
    return (column + found.parity) % 2 + 2 * pair;
  }

  __device__ void visit_together(const Class& found) const {
    const Offset cell = space_.cells[threadIdx.x];
    const uint32_t x = found.x + cell.dx;
    const uint32_t z = found.z + cell.dz;
    const OwnCell own{x, z, Shared(found.seed, x, z, quorum_.salt),
                      threadIdx.x < quorum_.size && quorum_.is_even_in(found, cell)};

    uint32_t untested = __ballot_sync(kWholeWarp, own.is_even);
    const uint32_t pairs = (found.rows + 1 - row_of(found, threadIdx.x, 0)) / 2;
    Survivors survivors(threadIdx.x < found.columns ? (1U << pairs) - 1 : 0,
                        __popc(untested) - quorum_.least);
    do {
      survivors.test(slime_in_column(found, own, lowest_bit(untested)));
      untested &= untested - 1;
    } while (untested != 0 && cuda::warp_sum(__popc(survivors.alive())) > kFewSurvivors);

    uint32_t left = survivors.alive();
    cuda::for_each_bit(untested != 0 ? left : 0, [&](uint32_t column, uint32_t pair) {
      const bool is_short =
          slime_cells_in(own, column, row_of(found, column, pair)) < quorum_.least;
      if (is_short && threadIdx.x == column) left ^= 1U << pair;
    });
    for (; left != 0; left &= left - 1)
      found.verify(threadIdx.x, row_of(found, threadIdx.x, lowest_bit(left)), cells_.judge, sink_);
  }

  /// The pairs of rows in which the cell of the lane `owner` is slime, in this lane's column.
  __device__ uint32_t slime_in_column(const Class& found, const OwnCell& own,
                                      uint32_t owner) const {
    Shared shared = own.shared;
    shared.addend = __shfl_sync(kWholeWarp, shared.addend, owner);
    const uint32_t move = threadIdx.x * kPeriod;
    const uint32_t column = whole(column_term(__shfl_sync(kWholeWarp, own.x, owner) + move) +
                                  __shfl_sync(kWholeWarp, shared.offset, owner));
    const uint32_t row = row_term(__shfl_sync(kWholeWarp, own.z, owner) + move);
    __syncwarp();
    space_.rows[threadIdx.x % 2][threadIdx.x / 2] = row;
    __syncwarp();

    const uint32_t* rows = space_.rows[row_of(found, threadIdx.x, 0)];
    cuda::WordBuilder slime;
#pragma unroll
    for (uint32_t pair = 0; pair < kRowPairs; ++pair)
      slime.set_if(quick_value(column + rows[pair], shared) <= kQuickLimit, pair);
    return slime.word();
  }

  /// The cells that are slime by their first draws, in the repeat (i, j).
  __device__ static uint32_t slime_cells_in(const OwnCell& own, uint32_t i, uint32_t j) {
    const uint32_t h =
        column_term(own.x + i * kPeriod) + row_term(own.z + j * kPeriod) + own.shared.offset;
    return cuda::Vote(own.is_even && quick_value(h, own.shared) <= kQuickLimit).count();
  }

  const Cells& cells_;
  const Quorum& quorum_;
  const Sweep& sweep_;
  Workspace& space_;
  ClassQueue queue_;
  cuda::ThreadSink& sink_;
};

}  // namespace slimelab::sieve
