// Draws tiles on the GPU and starts your kernel on each, in as much device memory as there is.
//
//   drawing = drawing_for<Leaning::kNeither>(layout, {seeds.view(), query.salt()});  // in
//   prepare() pipeline.prepare(layout, overrun); pipeline.start(drawing, tile, [&](const Tile&
//   drawn, const Bitmap& map, cudaStream_t stream) {
//     search<<<grid, threads, 0, stream>>>(drawn, map, out);                       // in run()
//   });
//
// The layout must be one for kCudaDevice. cuda_strip.cuh reads the bitmap a warp at a time.
#pragma once

#include <cstdint>
#include <memory>

#include "slimelab/bitmap/cuda_bedrock.cuh"
#include "slimelab/bitmap/cuda_draw.cuh"
#include "slimelab/bitmap/layout.hpp"
#include "slimelab/cuda/runtime.cuh"

namespace slimelab::bitmap {

/// One of the kernels that draw.
struct Drawing {
  void (*kernel)(Tile, Source, Bitmap);
  Source source;
  uint32_t rows;             ///< for each block
  uint32_t rows_before = 0;  ///< the most by which the first block starts before the tile
};

/// Without repeats the bitmap is exact, whatever the leaning.
template <Leaning kLeaning>
Drawing drawing_for(const Layout& layout, const Source& source) {
  if (layout.is_bedrock()) return {draw_bedrock<>, source, kStretchRows, kStretchRows - 1};
  if (!layout.with_repeats()) return {draw_exact<>, source, kExactRowsPerBlock};
  return {source.salt == Salt{} ? draw_repeats<kLeaning, false> : draw_repeats<kLeaning, true>,
          source, 1};
}

/// A bitmap, and the stream that draws and searches it. The stream is a blocking one, so its work
/// lies between whatever the default stream is given before and after.
class Pipeline {
 public:
  Pipeline() {
    cudaStream_t stream = nullptr;
    SLIMELAB_CUDA(cudaStreamCreate(&stream));
    stream_.reset(stream);
  }

  /// overrun(tile) gives the words past a bitmap's end that a search may read.
  void prepare(const Layout& layout, size_t (*overrun)(const Tile&)) {
    overrun_ = overrun;
    with_repeats_ = layout.with_repeats();
    bitmap_.resize_to_fit(words_for(layout.largest_tile()), kFewestWords);
    bitmap_.zero();
  }

  /// Draws a tile, and calls search(tile, bitmap, stream) to start the second kernel. A tile that
  /// is too large for the bitmap is taken in halves.
  template <class StartSearch>
  void start(const Drawing& drawing, const Tile& tile, StartSearch search) const {
    if (words_for(tile) > bitmap_.size()) {
      start(drawing, tile.slice(0, tile.slices() / 2), search);
      start(drawing, tile.slice(tile.slices() / 2, tile.slices()), search);
      return;
    }
    const Bitmap bitmap(tile, bitmap_.data());
    const dim3 grid(ceil_div(bitmap.columns, kDrawThreads),
                    ceil_div(drawing.rows_before + tile.rows(), drawing.rows));
    drawing.kernel<<<grid, kDrawThreads, 0, stream_.get()>>>(tile, drawing.source, bitmap);
    search(tile, bitmap, stream_.get());
  }

 private:
  /// 16 MiB, which is several times what one word of anchors needs with the largest stencil.
  static constexpr size_t kFewestWords = size_t{1} << 22;

  size_t words_for(const Tile& tile) const {
    const size_t sheets = tile.layers() + (with_repeats_ ? 1 : 0);
    return sheets * tile.sheet_words() + overrun_(tile);
  }

  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  std::unique_ptr<CUstream_st, Destroy> stream_;
  cuda::Buffer<uint32_t> bitmap_;
  bool with_repeats_ = false;
  size_t (*overrun_)(const Tile&) = nullptr;
};

}  // namespace slimelab::bitmap
