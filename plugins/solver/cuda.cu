#include "slimelab/cuda/scanner.cuh"
#include "slimelab/plugin.hpp"
#include "solver/layout.hpp"
#include "solver/rows.cuh"
#include "solver/together.cuh"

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

/// One of the kernels that solve roots, with a grid that just fills the device.
struct Solving {
  decltype(&solve_apart) kernel = nullptr;
  uint32_t threads = kSolveThreads;
  size_t shared_bytes = 0;
  uint32_t blocks = 0;

  Solving() = default;

  explicit Solving(const Method& method)
      : kernel(method.solved_bits == kLowBits ? walk_roots : solve_apart) {
    if (method.shares_lead) share_lead();
    blocks = cuda::resident_blocks(kernel, threads, shared_bytes);
  }

 private:
  /// Takes as many warps to a block as the device has shared memory for.
  void share_lead() {
    int device = 0;
    int bytes = 0;
    SLIMELAB_CUDA(cudaGetDevice(&device));
    SLIMELAB_CUDA(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    const size_t room = (bytes - NearTable::kSize * sizeof(uint64_t)) / sizeof(Workspace);
    const size_t warps = std::min<size_t>(room, kMostTogetherWarps);
    kernel = solve_together;
    threads = warps * kWarpSize;
    shared_bytes = warps * sizeof(Workspace);
    SLIMELAB_CUDA(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  }
};

class Cuda : public cuda::Scanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    return Layout(query, options, kCudaRates).plan();
  }

  void prepare(const Query& query, const Options& options) {
    layout_ = Layout(query, options, kCudaRates);
    tables_ = device_tables_.view();
    cells_.upload(layout_.cells().cells());
    families_.upload(layout_.cells().families());
    members_.upload(layout_.cells().members());
    ranges_.upload(query.seeds.ranges());
    search_ = layout_.search(cells_.view(), ranges_.view());
    roots_.resize(8 * cuda::HitBuffer::capacity(options));
    root_count_.resize(1);
    hits_.prepare(options);
    solving_ = Solving(layout_.method());
    cuda::resident_blocks(find_roots, kRowThreads);
    cuda::resident_blocks(redraw_pass, kRowThreads);
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const Piece piece = layout_[part.index];
    main_pass(piece, sink);
    if (blocks_for(piece.gained) == 0) return;
    const dim3 grid(piece.z.classes * piece.z.repeats, blocks_for(piece.gained), families_.size());
    hits_.collect(sink, [&](cuda::HitWriter out) {
      redraw_pass<<<grid, kRowThreads>>>(search_, tables_, families_.data(), members_.data(), piece,
                                         out);
    });
  }

 private:
  void main_pass(const Piece& piece, Sink& sink) {
    const uint64_t count = list_roots(piece, sink);
    if (count > roots_.size()) return run_in_halves(piece, count, sink);
    if (count == 0) return;
    const View<Root> roots{roots_.data(), static_cast<uint32_t>(count)};
    hits_.collect(sink, [&](cuda::HitWriter out) {
      solving_.kernel<<<solving_.blocks, solving_.threads, solving_.shared_bytes>>>(
          search_, tables_.near, roots, piece, out);
    });
  }

  /// For a piece with more roots than the list holds.
  void run_in_halves(const Piece& piece, uint64_t count, Sink& sink) {
    const auto [first, end] = piece.lows;
    const uint32_t middle = (first + end) / 2;
    if (middle == first) roots_.resize(count);
    for (const Slice lows : {Slice{first, middle}, Slice{middle, end}}) {
      if (lows.first != lows.end) main_pass({piece.x, piece.z, lows, {}}, sink);
    }
  }

  uint64_t list_roots(const Piece& piece, Sink& sink) {
    const dim3 grid(piece.z.classes, blocks_for(piece.lows));
    const RootWriter out{roots_.data(), roots_.view().size, root_count_.data()};
    root_count_.zero();
    sink.device_time(timer_.time(
        [&] { find_roots<<<grid, kRowThreads>>>(search_.pattern, tables_.even, piece, out); }));
    return root_count_.download(1)[0];
  }

  Layout layout_;
  Search search_{};
  Tables tables_{};
  Solving solving_;
  DeviceTables device_tables_;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<Family> families_;
  cuda::Buffer<uint32_t> members_;
  cuda::Buffer<unsigned long long> root_count_;
  cuda::Buffer<SeedRange> ranges_;
  cuda::Buffer<Root> roots_;
  cuda::HitBuffer hits_;
  cuda::Timer timer_;
};

}  // namespace slimelab::solver

SLIMELAB_PLUGIN(slimelab::solver::Cuda)
