// A scanner for farms, on the SDK's bitmap. Few anchors come near the threshold, so one bound rules
// out a block of 4 x 4 at a time. Only the blocks that pass have their anchors scored.
#include "slimelab/bitmap/cpu_bitmap.hpp"
#include "slimelab/plugin.hpp"

using namespace slimelab;

struct Ring : CpuScanner {
  static Description describe() {
    return {.name = "ring",
            .version = "1.0",
            .summary = "bounds each block of anchors in a bitmap, and scores those that pass",
            .features = kCount | kCountBy | kSalt};
  }

  static Plan plan(const Query& query, const Options& /*options*/) {
    return bitmap::CpuBitmap(query, word_seconds(query.stencil())).plan();
  }

  void prepare(const Query& query, const Options& /*options*/) {
    map = bitmap::CpuBitmap(query, word_seconds(query.stencil()));
    bound = bitmap::Scorer(bitmap::block_maximum(query.stencil().cells));
    exact = bitmap::Scorer(query.stencil().cells);
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    map.for_each_row(query, part, [&](const bitmap::Row& row) {
      row.for_each_block(bound, part.threshold(), [&](bitmap::Block block) {
        const bitmap::BlockScores scores = row.scores(exact, block);
        for (uint32_t i = 0; i < scores.size(); ++i) {
          if (scores[i] >= part.threshold()) row.report(block, i, scores[i], sink);
        }
      });
    });
  }

  /// A rough cost of a word of 32 anchors: its bounds, and the scores of the blocks that pass.
  static double word_seconds(const Stencil& stencil) {
    const Stencil maximum{.cells = bitmap::block_maximum(bitmap::checked(stencil).cells)};
    const double passing = hit_chance(maximum, stencil.threshold);
    return bitmap::Scorer(stencil.cells).size() * (2e-10 + passing * 3e-9);
  }

  bitmap::CpuBitmap map;
  bitmap::Scorer bound;  // at a block's first anchor, it scores what none of the block can beat
  bitmap::Scorer exact;
};

SLIMELAB_PLUGIN(Ring)
