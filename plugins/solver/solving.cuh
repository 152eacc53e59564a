// Which kernel solves the roots, and in what shape. Each block holds the NearTable, which takes 32
// KB of a multiprocessor's shared memory, and the rest decides how many warps can work.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/cuda/runtime.cuh"
#include "solver/shared_memory.cuh"
#include "solver/together.cuh"

namespace slimelab::solver {

/// One of the kernels that solve roots, with a grid that just fills the device.
class Solving {
 public:
  Solving() = default;

  Solving(const Method& method, size_t room) : method_(method) {
    if (method.solved_bits == kLowBits) {
      kernel_ = walk_roots;
    } else if (method.sharing != Sharing::kLead) {
      const bool has_room_for_two = room > 2 * kTableBytes;
      kernel_ = has_room_for_two ? solve_apart<2> : solve_apart<1>;
      threads_ = has_room_for_two ? kSolveThreads : 2 * kSolveThreads;
    } else if (warps_for<SharedOffsets>(room) > warps_for<RegisterOffsets>(room)) {
      share_lead<SharedOffsets>(room);
    } else {
      share_lead<RegisterOffsets>(room);
    }
    blocks_ = cuda::resident_blocks(kernel_, threads_, shared_bytes_);
  }

  /// The roots that give each warp, or each thread that works alone, something to do.
  uint64_t roots_at_once(const Piece& piece) const {
    const uint32_t workers = blocks_ * threads_ / (method_.solved_bits == kLowBits ? 1 : kWarpSize);
    const uint32_t copies = method_.sharing == Sharing::kLead
                                ? ceil_div(piece.z.repeats, kRowsPerTask)
                                : piece.x.repeats * piece.z.repeats;
    return workers / copies;
  }

  void start(const Search& search, NearTable table, View<PackedRoot> roots, const Piece& piece,
             cuda::HitWriter out) const {
    kernel_<<<blocks_, threads_, shared_bytes_>>>(search, table, roots, piece, out);
  }

 private:
  static constexpr size_t kTableBytes = NearTable::kSize * sizeof(uint64_t);
  static constexpr size_t kSchedulers =
      4;  // of a multiprocessor, which should have as many warps each

  template <class Offsets>
  static size_t warps_for(size_t room) {
    const size_t fitting = (room - kTableBytes) / sizeof(Workspace<Offsets>);
    return std::min<size_t>(fitting / kSchedulers * kSchedulers, Offsets::kMostWarps);
  }

  template <class Offsets>
  void share_lead(size_t room) {
    kernel_ = solve_together<Offsets>;
    threads_ = warps_for<Offsets>(room) * kWarpSize;
    shared_bytes_ = warps_for<Offsets>(room) * sizeof(Workspace<Offsets>);
    allow_all_shared_memory(kernel_);
  }

  Method method_;
  decltype(&walk_roots) kernel_ = nullptr;
  uint32_t blocks_ = 0, threads_ = kSolveThreads;
  size_t shared_bytes_ = 0;
};

}  // namespace slimelab::solver
