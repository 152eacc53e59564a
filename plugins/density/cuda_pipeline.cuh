// Takes tiles through the two kernels, in as much device memory as there is.
#pragma once

#include <cstdint>
#include <memory>

#include "density/cuda_draw.cuh"
#include "density/cuda_search.cuh"
#include "density/layout.hpp"

namespace slimelab::density {

struct Kernels {
  void (*draw)(Tile, View<SeedRun>, Salt, Bitmap);
  void (*search)(Tile, Bitmap, Search, cuda::HitWriter);
  uint32_t draw_rows;  ///< for each block
};

/// A bitmap, and the stream that draws and searches it. The stream is a blocking one, so its work
/// lies between whatever the default stream is given before and after.
class Pipeline {
 public:
  Pipeline() {
    cudaStream_t stream = nullptr;
    SLIMELAB_CUDA(cudaStreamCreate(&stream));
    stream_.reset(stream);
  }

  void prepare(const Layout& layout) {
    with_repeats_ = layout.with_repeats();
    bitmap_.resize_to_fit(words_for(layout.largest_tile()), kFewestWords);
    bitmap_.zero();
  }

  /// A tile that is too large for the bitmap is taken in halves.
  void start(const Kernels& kernels, const Tile& tile, const Search& search,
             cuda::HitWriter out) const {
    if (words_for(tile) > bitmap_.size()) {
      start(kernels, tile.slice(0, tile.slices() / 2), search, out);
      start(kernels, tile.slice(tile.slices() / 2, tile.slices()), search, out);
      return;
    }
    const Bitmap bitmap(tile, bitmap_.data());
    cudaStream_t stream = stream_.get();
    const dim3 draw_grid(ceil_div(bitmap.columns, kDrawThreads),
                         ceil_div(tile.rows(), kernels.draw_rows));
    kernels.draw<<<draw_grid, kDrawThreads, 0, stream>>>(tile, search.reporter.seeds,
                                                         search.reporter.salt, bitmap);

    const uint32_t strips = bitmap.columns / kStripColumns * tile.layers();
    const dim3 search_grid(ceil_div(strips, kSearchWarps),
                           ceil_div(tile.anchor_rows(), kStripRows));
    kernels.search<<<search_grid, kSearchThreads, 0, stream>>>(tile, bitmap, search, out);
  }

 private:
  /// 16 MiB, which is several times what one word of anchors needs with the largest stencil.
  static constexpr size_t kFewestWords = size_t{1} << 22;

  size_t words_for(const Tile& tile) const {
    const size_t sheets = tile.layers() + (with_repeats_ ? 1 : 0);
    return sheets * tile.sheet_words() + search_overrun(tile);
  }

  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  std::unique_ptr<CUstream_st, Destroy> stream_;
  cuda::Buffer<uint32_t> bitmap_;
  bool with_repeats_ = false;
};

}  // namespace slimelab::density
