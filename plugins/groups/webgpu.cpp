// The WebGPU scanner. The SDK draws each tile, and peel.wgsl peels it.
#include <optional>

#include "groups/groups.hpp"
#include "peel.wgsl.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/webgpu/bitmap_scanner.hpp"

namespace slimelab::groups {
namespace {

/// For one H100.
constexpr Prices kWebGpuPrices{
    .round = 1.3e-12, .trace = 1e-10, .hit = kCudaPrices.hit, .redraw_row = kCudaPrices.redraw_row};

class WebGpu : public webgpu::BitmapScanner {
 public:
  static Description describe() {
    Description about = description();
    about.features |= kBedrock;
    return about;
  }

  static Plan plan(const Query& query, const Options& options) {
    return Method(query, options, webgpu::kTiles, kWebGpuPrices).layout().plan();
  }

  void prepare(const Query& query, const Options& options) {
    const Method& method = method_.emplace(query, options, webgpu::kTiles, kWebGpuPrices);
    method.prepare();
    offset_ = method.offset();
    begin(query, options, method.layout(),
          "const ROUNDS = " + std::to_string(offset_.rounds) + "u;\n" + std::string(shaders::peel));
  }

 private:
  void search(const Tile& tile, int32_t /*threshold*/) override {
    constexpr uint32_t kColumns = 2, kRows = 16;  // of a thread
    draw(tile);
    clear_marks(tile);
    dispatch("peel", {ceil_div(tile.columns(), kColumns * kThreads),
                      ceil_div(tile.anchor_rows(), kRows), tile.layers()});
    dispatch("flood", grid_for_marks(tile));
  }

  /// At the threshold 1, no flood holds a trace back.
  std::optional<int32_t> expected(int64_t seed, int64_t x, int64_t z,
                                  int32_t /*threshold*/) const override {
    return is_left(seed, x + TraceOffset::x(), z + offset_.z(), offset_.rounds) ? std::optional(1)
                                                                                : std::nullopt;
  }

  bool is_left(int64_t seed, int64_t x, int64_t z, uint32_t rounds) const {
    if (rounds == 0) return is_drawn_as_slime(seed, x, z);
    const auto at = [&](int64_t dx, int64_t dz) -> uint32_t {
      return is_left(seed, x + dx, z + dz, rounds - 1);
    };
    return at(0, 0) != 0 && peeled(1U, at(0, -1), at(0, 1), at(-1, 0), at(1, 0)) != 0;
  }

  void take(const Hit& hit, int32_t threshold, Sink& sink) const override {
    method_.value().finder().take_trace(hit.seed, hit.x + TraceOffset::x(), hit.z + offset_.z(),
                                        threshold, sink);
  }

  void run_beside(const bitmap::TileRange& piece, int32_t threshold, Sink& sink) const override {
    method_.value().run_redraw_pass(piece, threshold, sink);
  }

  std::optional<Method> method_;
  TraceOffset offset_{};
};

}  // namespace
}  // namespace slimelab::groups

SLIMELAB_PLUGIN(slimelab::groups::WebGpu)
