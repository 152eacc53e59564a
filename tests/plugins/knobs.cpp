// A plain scanner with an option of each type, and a phase. With `fault` it miscounts by keys.
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

using namespace slimelab;

struct Knobs : CpuScanner {
  static Description describe() {
    return {.name = "knobs",
            .version = KNOBS_VERSION,
            .features = kCount | kCountBy,
            .options = {Option::integer("stride", 1, ""), Option::number("share", "0.5", ""),
                        Option::text("note", "", ""),
                        Option::choice("fault", "none|other-key|no-key|odd-key", "")}};
  }

  static Plan plan(const Query& query, const Options& /*options*/) {
    return {tiling(query).parts(), query.anchors() * query.stencil().cells.size() * 3e-9};
  }

  void prepare(const Query& /*query*/, const Options& options) { fault = options.text("fault"); }

  void run(const Query& query, const Part& part, Sink& sink) const {
    const auto timer = sink.phase("score");
    const auto [first_seed, seeds, region] = tiling(query)[part.index];
    for (uint64_t anchor = 0; anchor < seeds * region.width * region.height; ++anchor) {
      const uint64_t row = anchor / region.width;
      const int64_t seed = query.seeds[first_seed + row / region.height];
      const int64_t x = region.x0 + static_cast<int64_t>(anchor % region.width);
      const int64_t z = region.z0 + static_cast<int64_t>(row % region.height);
      const int32_t score = score_at(view_of(query.stencil().cells), seed, x, z);
      if (score < part.threshold()) continue;
      if (fault == "none" || sink.count_by() == CountBy::kNothing) {
        sink.hit(seed, x, z, score);
      } else if (fault == "no-key") {
        sink.count(1);
      } else {
        sink.count_under(fault == "other-key" ? sink.keys().last : sink.keys().first - 1, 1);
      }
    }
  }

  static Tiling tiling(const Query& query) { return {query, 4e6 / query.stencil().cells.size()}; }

  std::string fault;
};

SLIMELAB_PLUGIN(Knobs)
