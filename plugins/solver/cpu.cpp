#include "slimelab/plugin.hpp"
#include "solver/layout.hpp"
#include "solver/mismatches.hpp"
#include "solver/scan.hpp"

namespace slimelab::solver {

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(kCpuPrices); }

  static Plan plan(const Query& query, const Options& options) {
    return Layout(query, options, kCpuPrices).plan();
  }

  void prepare(const Query& query, const Options& options) {
    layout_ = Layout(query, options, kCpuPrices);
    tables_ = {StripTable::even().view(StripTable::even().words().data()),
               StripTable::even_or_gained().view(StripTable::even_or_gained().words().data()),
               NearTable{NearTable::all_masks().data()}, RedrawTable::gained().view()};
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    const Search search =
        layout_.search(view_of(layout_.cells().cells()), view_of(query.seeds.ranges()));
    scan(layout_, search, tables_, layout_[part.index], sink);
  }

 private:
  Layout layout_;
  Tables tables_{};
};

}  // namespace slimelab::solver

SLIMELAB_PLUGIN(slimelab::solver::WithMismatches<slimelab::solver::Cpu>)
