// The GPU keeps the whole table. One kernel draws some columns from it, and another searches them.
#include <optional>

#include "bedrock/layout.hpp"
#include "slimelab/bedrock/cuda_table.cuh"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/cuda/traces.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::bedrock {

constexpr uint32_t kThreads = 128;
constexpr uint32_t kColumnsPerBlock = 8;

/// In both kernels a thread takes one word of some columns. The grid's y is columns.
__global__ void __launch_bounds__(kThreads)
    draw(const uint32_t* __restrict__ table, Bitmap bitmap) {
  const uint32_t word = blockIdx.x * kThreads + threadIdx.x;
  if (word >= bitmap.pages * kPageWords) return;
  uint32_t bits[kColumnsPerBlock];
  const uint32_t first = blockIdx.y * kColumnsPerBlock;
  const auto key = [&](uint32_t i) {
    return bedrock_key(bitmap.anchors.x0 + first + i, bitmap.top + 32 * word);
  };
#pragma unroll
  for (uint32_t i = 0; i < kColumnsPerBlock; ++i) bits[i] = table[key(i) / 32];
#pragma unroll
  for (uint32_t i = 0; i < kColumnsPerBlock; ++i) {
    shuffle(bits[i], bedrock_key(bitmap.anchors.x0 + first + i, 0));
    if (first + i < bitmap.columns) bitmap.words[(first + i) * bitmap.pitch + word] = bits[i];
  }
}

__global__ void __launch_bounds__(kThreads)
    search(Bitmap bitmap, const __grid_constant__ Scoring scoring, View<Cell> cells, int64_t seed,
           cuda::HitWriter out) {
  cuda::ThreadSink sink(out);
  const uint32_t word = blockIdx.x * kThreads + threadIdx.x;
  const uint32_t end = std::min<int64_t>((blockIdx.y + 1) * kColumnsPerBlock, bitmap.anchors.width);
  for (uint32_t column = word < bitmap.anchor_words() ? blockIdx.y * kColumnsPerBlock : end;
       column < end; ++column) {
    const auto read = [&](uint32_t i, uint32_t& bits) {
      const Term term = scoring.terms[i];
      const uint32_t* words =
          bitmap.words + ((column + term.dx) * bitmap.pitch + word + term.dz / 32);
      bits = __funnelshift_r(words[0], words[1], term.dz) ^ term.flip;
    };
    uint32_t hits = 0;
    find_hits(
        scoring, read, [](uint32_t bits) { return bits != 0; }, hits);
    bitmap.report(hits, column, word, cells, seed, sink);
  }
  sink.finish();
}

__global__ void __launch_bounds__(kThreads)
    search_groups(Bitmap bitmap, GroupSearch search, int64_t seed, cuda::HitWriter out) {
  const uint32_t word = blockIdx.x * kThreads + threadIdx.x;
  if (word >= bitmap.anchor_words()) return;
  const uint32_t end = std::min<int64_t>((blockIdx.y + 1) * kColumnsPerBlock, bitmap.anchors.width);
  for (uint32_t column = blockIdx.y * kColumnsPerBlock; column < end; ++column)
    search.in_word(bitmap, column, word, [&](int64_t x, int64_t z) { out.push(seed, x, z, 0); });
}

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const Layout layout(query, kBand, kCudaPrices);
    return {layout.parts(), layout.seconds() + cuda::transfer_seconds(query, layout.parts()),
            kCudaPrices.setup};
  }

  void prepare(const Query& query, const Options& options) {
    layout_.emplace(query, kBand, kCudaPrices);
    pacer_.prepare(query, options);
    table_.fill_once(pacer_);
    cells_.upload(query.stencil().cells);
    columns_ = std::min(drawn_for(query).region.width,
                        kColumns * std::min<int64_t>(kBand / layout_->most_rows(), 64));
    words_.resize(Bitmap::words_for(columns_, layout_->most_rows(), layout_->stencil()));
    hits_.prepare(options);
    cuda::resident_blocks(draw, kThreads);
    cuda::resident_blocks(search, kThreads);
    cuda::resident_blocks(search_groups, kThreads);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Terms terms(query.stencil(), part.threshold());
    terms_.upload(terms.list());
    const Region whole = (*layout_)[part.index];
    const auto width = static_cast<uint64_t>(whole.width);
    const bool is_for_groups = query.stencil().is_for_groups();
    const GroupSearch for_groups{is_for_groups ? peeling::Finder::rounds_for(query) : 0,
                                 part.threshold()};
    const auto start = [&](const Region& slice, cuda::HitWriter out) {
      const Bitmap bitmap(slice, layout_->stencil(), words_.data());
      const dim3 words = grid(bitmap.anchor_words(), slice.width);
      draw<<<grid(bitmap.pages * kPageWords, bitmap.columns), kThreads>>>(table_.words(), bitmap);
      if (is_for_groups) {
        search_groups<<<words, kThreads>>>(bitmap, for_groups, query.seeds[0], out);
      } else {
        search<<<words, kThreads>>>(bitmap, terms.scoring(terms_.data()), cells_.view(),
                                    query.seeds[0], out);
      }
    };
    pacer_.cut({width, width * layout_->column_seconds()}, [&](int64_t first, int64_t end) {
      const auto launch = [&](cuda::HitWriter out) {
        for_each_slice({whole.x0 + first, whole.z0, end - first, whole.height}, columns_,
                       [&](const Region& slice) { start(slice, out); });
      };
      if (!is_for_groups) return hits_.collect(sink, launch);
      return peeling::collect_traces(hits_, peeling::Finder(query, for_groups.rounds),
                                     part.threshold(), sink, launch);
    });
  }

 private:
  static constexpr int64_t kBand = 1 << 17;
  static constexpr int64_t kColumns = 1536;  // of a whole band: 24 MiB, which stay in the cache

  static dim3 grid(uint32_t words, uint32_t columns) {
    return {ceil_div(words, kThreads), ceil_div(columns, kColumnsPerBlock)};
  }

  std::optional<Layout> layout_;
  CudaTable table_;
  int64_t columns_ = 0;  ///< of anchors in one bitmap
  cuda::Buffer<uint32_t> words_;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<Term> terms_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::bedrock

SLIMELAB_PLUGIN(slimelab::bedrock::Cuda)
