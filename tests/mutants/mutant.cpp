// A correct scanner, into which the option `mutant` puts one fault from faults.hpp. A mutant is
// called METHOD:FAULT, and METHOD alone is correct.
//
//   plain           scores every cell of every anchor
//   exact           the same, but it takes only exact patterns, and plans for as long as a solver
//   solver, sieve   the built-in scanner, for large queries alone
#include <optional>

#include "built_in.hpp"
#include "faults.hpp"
#include "slimelab/exact.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::mutants {

class Scanner : public CpuScanner {
 public:
  static Description describe() {
    std::string names;
    for (const Mutant& mutant : kMutants)
      names += (names.empty() ? "" : "|") + std::string(mutant.name);
    return {.name = "mutant",
            .version = "1",
            .features = kCount | kManyStencils,
            .options = {Option::choice("mutant", names, "the method and its fault"),
                        Option::choice("order", "rows|columns", "only faults look at it"),
                        Option::boolean("unroll", false, "only faults look at it"),
                        Option::integer("depth", 1, "nothing looks at it")}};
  }

  static Plan plan(const Query& query, const Options& options) {
    Scanner scanner;
    scanner.read(query, options);
    return scanner.built_in_ ? scanner.built_in_->plan() : scanner.own_plan();
  }

  void prepare(const Query& query, const Options& options) {
    read(query, options);
    if (built_in_) built_in_->prepare();
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    const Scan scan{query, query.stencil(), query.region, options_,
                    part.threshold() - query.stencil().threshold};
    if (mutant_->is_blind(scan)) return;
    const auto report = [&](Hit hit) {
      if (mutant_->loses(scan, hit)) return;
      mutant_->misreports(hit);
      sink.hit(hit);
    };
    if (!built_in_) return score_all(tiling_[part.index], scan.raise, report);
    const auto [listed, counted] = built_in_->run(part.index);
    std::ranges::for_each(listed, report);
    if (counted != 0) sink.count(counted);
  }

 private:
  void read(const Query& query, const Options& options) {
    const std::string& name = options.text("mutant");
    mutant_ = &*std::ranges::find(kMutants, name, &Mutant::name);
    method_ = name.substr(0, name.find(':'));
    options_ = options;
    if (method_ != "plain") require_special(query);

    built_in_.reset();
    query_ = query;
    mutant_->misreads(query_, query_.stencils.front());
    if (method_ == "solver" || method_ == "sieve") {
      if (query.anchors() < 0x1p20) throw Declined("it takes large queries only");
      built_in_.emplace(method_, query_);
    } else {
      tiling_ = {query_, 4e6 / cells()};
    }
  }

  void require_special(const Query& query) const {
    require_exact_pattern(query.stencil());
    if (query.stencils.size() > 1) throw Declined("it takes one stencil");
    if (options_.text("order") != "rows" || options_.boolean("unroll")) {
      throw BadOption("only the plain method has options");
    }
  }

  double cells() const {
    double count = 0;
    for (const Stencil& stencil : query_.stencils) count += stencil.cells.size();
    return count;
  }

  Plan own_plan() const {
    const double solving = 1e-3 * area(query_.region) * slime_count(query_.stencil());
    return {tiling_.parts(),
            query_.anchors() * cells() * 3e-9 + (method_ == "exact" ? solving : 0)};
  }

  template <class Report>
  void score_all(const Piece& piece, int32_t raise, Report report) const {
    const Region& region = piece.region;
    for (uint32_t index = 0; index < query_.stencils.size(); ++index) {
      const Stencil& stencil = query_.stencils[index];
      const int32_t threshold = stencil.threshold + (index == 0 ? raise : 0);
      for (uint64_t i = 0; i < piece.seed_count; ++i) {
        const int64_t seed = query_.seeds[piece.first_seed + i];
        for (int64_t z = region.z0; z < region.z0 + region.height; ++z) {
          for (int64_t x = region.x0; x < region.x0 + region.width; ++x) {
            const int32_t score = score_at(view_of(stencil.cells), seed, x, z);
            if (score < threshold) continue;
            report({seed, static_cast<int32_t>(x), static_cast<int32_t>(z), score, index});
          }
        }
      }
    }
  }

  const Mutant* mutant_ = nullptr;
  std::string method_;
  Options options_;
  Query query_;  ///< as the mutant has read it
  Tiling tiling_;
  std::optional<BuiltIn> built_in_;
};

}  // namespace slimelab::mutants

SLIMELAB_PLUGIN(slimelab::mutants::Scanner)
