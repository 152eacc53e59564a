// Sifts for a quorum on the GPU. Bit-sliced sums count the odd cells of 32 classes at once.
//
// The whole warp visits each class that passes, as no two have the same even cells. First each lane
// takes a column of repeats, and the warp tests one cell after another. When few repeats are left,
// each lane takes a cell, and the warp tests one repeat after another.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sieve/kernel.cuh"
#include "sieve/quorum.hpp"
#include "sieve/visit.hpp"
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

  /// One cell's row_term() in the even rows of repeats, and in the odd.
  struct alignas(16) Workspace {
    uint32_t rows[2][kWarpSize / 2];
  };

  __device__ QuorumSifter(const Cells& cells, const Sweep& sweep, Workspace& space,
                          cuda::ThreadSink& sink)
      : cells_(cells), quorum_(cells.quorum), sweep_(sweep), space_(space), sink_(sink) {
    const Offset own = quorum_.cells[min(threadIdx.x, quorum_.size - 1)];
    own_ = {quorum_.corner.dx + own.dx, quorum_.corner.dz + own.dz};
  }

  __device__ void sift(uint32_t line) const {
    using Bits = Words<kWordsPerLane>;
    Bits classes;
    Bits odd;
    quorum_.find_classes(
        [&](uint32_t cell, Bits& bits) {
          const uint32_t* words = sweep_.words_at(line, cells_.offsets[cell]);
          for (uint32_t i = 0; i < kWordsPerLane; ++i) bits.words[i] = words[i * kWarpSize];
        },
        classes, odd);
    if (!__any_sync(kWholeWarp, classes.any())) return;
#pragma unroll 1
    for (uint32_t i = 0; i < kWordsPerLane; ++i) {
      take_classes(line, i * kWarpSize, classes[0], odd[0]);
#pragma unroll
      for (uint32_t j = 1; j < kWordsPerLane; ++j) {  // so that they stay in registers
        classes.words[j - 1] = classes[j];
        odd.words[j - 1] = odd[j];
      }
    }
  }

  __device__ static void finish() {}

 private:
  /// With no more repeats left than this, testing each is cheaper than one more cell in all.
  static constexpr int32_t kFewSurvivors = 4;

  /// A lane's cell in the class that is being visited.
  struct OwnCell {
    uint32_t x, z;
    Shared shared;
    bool is_even;
  };

  /// Takes the classes whose bits are set. Each lane brings the word of row first_row + lane.
  __device__ void take_classes(uint32_t line, uint32_t first_row, uint32_t classes,
                               uint32_t odd) const {
    classes &= sweep_.inside(line, first_row + threadIdx.x);
    if (sweep_.has_few_repeats())
      return sweep_.verify_all(line, first_row + threadIdx.x, classes, odd, cells_.judge, sink_);

    for_each_bit(classes, [&](uint32_t lane, uint32_t bit) {
      visit(sweep_.class_at(line, first_row + lane, bit, __shfl_sync(kWholeWarp, odd, lane)));
    });
  }

  /// All lanes call visit(lane, bit) together, for each bit of each lane's word.
  template <class Visit>
  __device__ static void for_each_bit(uint32_t word, Visit visit) {
    for (uint32_t lanes = __ballot_sync(kWholeWarp, word != 0); lanes != 0; lanes &= lanes - 1) {
      const uint32_t lane = lowest_bit(lanes);
      for (uint32_t bits = __shfl_sync(kWholeWarp, word, lane); bits != 0; bits &= bits - 1)
        visit(lane, lowest_bit(bits));
    }
  }

  /// In a column, one of each pair of rows is worth a visit.
  __device__ static uint32_t row_of(const Class& found, uint32_t column, uint32_t pair) {
    return (column + found.parity) % 2 + 2 * pair;
  }

  __device__ void visit(const Class& found) const {
    const uint32_t x = found.x + own_.dx;
    const uint32_t z = found.z + own_.dz;
    const OwnCell own{x, z, Shared(found.seed, x, z, quorum_.salt),
                      threadIdx.x < quorum_.size && quorum_.is_even_in(found, x, z)};

    uint32_t untested = __ballot_sync(kWholeWarp, own.is_even);
    const uint32_t pairs = (found.rows + 1 - row_of(found, threadIdx.x, 0)) / 2;
    Survivors survivors(threadIdx.x < found.columns ? (1U << pairs) - 1 : 0,
                        __popc(untested) - quorum_.least);
    do {
      survivors.test(slime_in_column(found, own, lowest_bit(untested)));
      untested &= untested - 1;
    } while (untested != 0 && cuda::warp_sum(__popc(survivors.alive())) > kFewSurvivors);

    uint32_t left = survivors.alive();
    for_each_bit(untested != 0 ? left : 0, [&](uint32_t column, uint32_t pair) {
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
  cuda::ThreadSink& sink_;
  Offset own_;  ///< this lane's cell, from the anchor
};

}  // namespace slimelab::sieve
