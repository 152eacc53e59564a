// The scanner on any GPU. Its method is in scan.wgsl.
#include "scan.wgsl.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/webgpu/anchor_scanner.hpp"

using namespace slimelab;

struct WebGpu : webgpu::AnchorScanner {
  static Description describe() {
    return {.name = "starter",
            .version = "0.1",
            .summary = "scores every cell of every anchor",
            .features = kCount | kCountBy | kSalt};
  }

  /// This must not touch the GPU. Throw Declined("why") to pass a query up.
  static Plan plan(const Query& query, const Options& /*options*/) {
    return layout_for(query, seconds_per_anchor(query)).plan();
  }

  void prepare(const Query& query, const Options& options) {
    begin(query, options, seconds_per_anchor(query), shaders::scan);
  }

  /// Roughly, on an H100.
  static double seconds_per_anchor(const Query& query) {
    return (query.stencil().cells.size() + 4) * 4e-12;
  }
};

SLIMELAB_PLUGIN(WebGpu)
