#include <tuple>
#include <vector>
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
    SaltTables::of(without_sign(query.salt()));
    if (layout_.sieves_roots()) table_ = may_be_slime_table(query.salt());
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    Combs combs = layout_.combs(view_of(layout_.ranges()));
    uint64_t first = layout_.first_comb(part);
    uint64_t count = layout_.comb_count(part);
    std::vector<uint64_t> listed;
    if (layout_.sieves_roots()) {
      const std::vector<Cell> cells = slime_cells(query.stencil());
      const RootSieve sieve{table_.data(), view_of(cells),
                            fewest_slime_cells(query.stencil(), part.threshold())};
      for (uint64_t word = first; word < first + count; word += kRootsInWord) {
        for (uint64_t roots = sieve.passing(combs(word)); roots != 0; roots &= roots - 1)
          listed.push_back(word + lowest_bit_of_64(roots));
      }
      std::tie(combs.listed, first, count) = std::tuple(listed.data(), 0, listed.size());
    }
    EveryHit taker{part.threshold(), Tally(sink)};
    solve_on_cpu(
        query.stencil(), query.salt(), [&](uint64_t index) { return combs(first + index); }, count,
        taker);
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
  std::vector<uint64_t> table_;
};

}  // namespace slimelab::arc

SLIMELAB_PLUGIN(slimelab::arc::Cpu)
