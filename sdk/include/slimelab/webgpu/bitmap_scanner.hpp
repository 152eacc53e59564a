// The base of a scanner for WebGPU that searches the SDK's bitmap. Its shader comes after
// bitmap.wgsl and marks.wgsl, and reads the bitmap by word_at() or sheets_at().
#pragma once

#include "slimelab/webgpu/scanner.hpp"

namespace slimelab::webgpu {

class BitmapScanner : public Scanner {
 public:
  /// Those of a workgroup, which the shader has as THREADS.
  static constexpr uint32_t kThreads = 128;

  /// Past the tile's last word, a kernel may read a window, so many more rows, and kThreads more
  /// columns. Those words may hold anything.
  static constexpr uint32_t kSpareRows = 16;

  /// The marks that a tile has room for, if that is more than a quarter of its words.
  static constexpr uint64_t kAlwaysRoom = 1 << 16;

 protected:
  /// The layout is one for kTiles. The buffers are the bindings from 6 on.
  void begin(const Query& query, const Options& options, const bitmap::Layout& layout,
             std::string_view shader, std::vector<Buffer> buffers = {});

  /// Call it first in search().
  void draw(const bitmap::Tile& tile);

  /// Call one of them before a kernel that takes the marked words, and any that marks them.
  void clear_marks(const bitmap::Tile& tile);
  void mark_all();

  /// For a kernel whose threads stride through the marked words.
  static std::array<uint32_t, 3> grid_for_marks(const bitmap::Tile& tile);

  /// As the bitmap has it: with repeats, by its first draw alone.
  bool is_drawn_as_slime(int64_t seed, int64_t x, int64_t z) const;

 private:
  bool fits(const bitmap::Tile& tile) const override;

  void fill_pages(const bitmap::Tile& tile);

  std::vector<bool> is_filled_;  ///< by page of Bedrock's table; empty if it has no use for them
  uint32_t filled_ = 0;
};

}  // namespace slimelab::webgpu
