#pragma once

#include "slimelab/webgpu/scanner.hpp"

namespace slimelab::webgpu {

/// A scanner whose shader is one function, `fn scan(anchor: Anchor, seed: Long)`. That is called
/// for each anchor, and has `stencil` from anchors.wgsl.
class AnchorScanner : public Scanner {
 public:
  /// `seconds` is about what an anchor takes on one H100.
  static bitmap::Layout layout_for(const Query& query, double seconds);

 protected:
  void begin(const Query& query, const Options& options, double seconds, std::string_view shader);

 private:
  void search(const bitmap::Tile& tile, int32_t threshold) override;
};

}  // namespace slimelab::webgpu
