#include <tuple>
#include <vector>

#include "arc/split.hpp"
#include "slimelab/comb/cpu_team.hpp"
#include "slimelab/plugin.hpp"

namespace slimelab::arc {

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    return Split(query, options, kCpuPrices).plan();
  }

  void prepare(const Query& query, const Options& options) {
    split_ = Split(query, options, kCpuPrices);
    SaltTables::of(without_sign(query.salt()));
    if (split_.layout().sieves_roots()) table_ = may_be_slime_table(query.salt());
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    const Layout& layout = split_.layout();
    const Stencil& stencil = split_.stencil_of(part);
    Combs combs = layout.combs(view_of(layout.ranges()));
    uint64_t first = split_.first_comb(part);
    uint64_t count = split_.comb_count(part);
    std::vector<uint64_t> listed;
    if (layout.sieves_roots()) {
      const std::vector<Cell> cells = slime_cells(stencil);
      const RootSieve sieve{table_.data(), view_of(cells),
                            fewest_slime_cells(stencil, part.threshold())};
      for (uint64_t word = first; word < first + count; word += kRootsInWord) {
        for (uint64_t roots = sieve.passing(combs(word)); roots != 0; roots &= roots - 1)
          listed.push_back(word + lowest_bit_of_64(roots));
      }
      std::tie(combs.listed, first, count) = std::tuple(listed.data(), 0, listed.size());
    }
    EveryHit taker{query, split_.claim_of(part), part.threshold(), Tally(sink)};
    solve_on_cpu(
        stencil, query.salt(), [&](uint64_t index) { return combs(first + index); }, count, taker);
    taker.tally.finish();
  }

 private:
  struct EveryHit {
    const Query& query;
    Claim claim;
    int32_t least;
    Tally tally;

    int32_t threshold() const { return least; }
    static void begin(uint64_t /*comb*/) {}

    void take(const Comb& comb, uint32_t step, int32_t score) {
      const int64_t seed = comb.seed(step);
      if (!query.stencil().refinements.empty()) {
        score = 0;
        const BestRefinement best = best_refinement(query.stencil(), [&](const Cell& cell) {
          const bool slime = is_slime(seed, comb.x + cell.dx, comb.z + cell.dz, query.salt());
          score += slime * cell.weight;
          return slime;
        });
        if (!claim.covers(best, least)) return;
      }
      tally.hit(seed, comb.x, comb.z, score);
    }
  };

  Split split_;
  std::vector<uint64_t> table_;
};

}  // namespace slimelab::arc

SLIMELAB_PLUGIN(slimelab::arc::Cpu)
