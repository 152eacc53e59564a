#include "arc/layout.hpp"
#include "slimelab/comb/cpu_team.hpp"
#include "slimelab/plugin.hpp"

namespace slimelab::arc {

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    return Layout(query, kCpuPrices).plan();
  }

  void prepare(const Query& query, const Options& /*options*/) {
    layout_ = Layout(query, kCpuPrices);
    RedrawIndex::of(without_sign(query.salt()));
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    const Combs all = layout_.combs(view_of(layout_.ranges()));
    const uint64_t first = layout_.first_comb(part);
    EveryHit taker{part.threshold(), Tally(sink)};
    solve_on_cpu(
        query.stencil(), query.salt(), [&](uint64_t index) { return all(first + index); },
        layout_.comb_count(part), taker);
    taker.tally.finish();
  }

 private:
  struct EveryHit {
    int32_t least;
    Tally tally;

    int32_t threshold() const { return least; }
    static void begin(uint64_t /*comb*/) {}
    void take(const Comb& comb, uint32_t step, int32_t score) {
      tally.hit(comb.seed(step), comb.x, comb.z, score);
    }
  };

  Layout layout_;
};

}  // namespace slimelab::arc

SLIMELAB_PLUGIN(slimelab::arc::Cpu)
