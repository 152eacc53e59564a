#include "search/score_grid.hpp"

#include <algorithm>
#include <cmath>

#include "reference/reference.hpp"
#include "search/site_scorer.hpp"

namespace slimelab::host {
namespace {

/// It scans nothing. SiteScorer asks its runner only whether to stop.
class TileScorer : private QueryRunner {
 public:
  explicit TileScorer(const Question& question)
      : question_(question),
        farm_(question.farm()),
        stencil_(farm_ ? farm_->mask.bound(farm_->sign())
                       : question.pattern()->stencils[0].stencil),
        rows_(stencil_) {
    if (farm_ != nullptr && farm_->mask.blocks > 1)
      sites_.emplace(question, static_cast<QueryRunner&>(*this), surveys_);
  }

  int64_t side() const { return sites_ ? 64 : 256; }

  /// Its rows lie as far apart as those of the whole region.
  void write(Region tile, int32_t* scores) const {
    constexpr int32_t kLongestMapped = 128;
    const int64_t seed = question_.seeds[0];
    const int32_t sign = farm_ ? farm_->sign() : 1;
    if (farm_ != nullptr) tile = shifted(tile, -farm_->mask.player_dx(), -farm_->mask.player_dz());
    const auto fill = [&](auto score_at) {
      for (int64_t z = 0; z < tile.height; ++z) {
        for (int64_t x = 0; x < tile.width; ++x)
          scores[z * question_.region.width + x] = sign * score_at(tile.x0 + x, tile.z0 + z);
      }
    };
    if (std::max(stencil_.width, stencil_.height) > kLongestMapped)
      return fill([&](int64_t x, int64_t z) {
        return reference::score(stencil_, seed, x, z, question_.rule);
      });
    ScoreMap map(rows_, seed, tile, question_.rule);
    if (!sites_) return fill([&](int64_t x, int64_t z) { return map.at(x, z); });

    std::vector<Hit> bounds;
    for (int64_t z = tile.z0; z < tile.z0 + tile.height; ++z) {
      for (int64_t x = tile.x0; x < tile.x0 + tile.width; ++x)
        bounds.push_back({seed, static_cast<int32_t>(x), static_cast<int32_t>(z), map.at(x, z), 0});
    }
    auto next = sites_->positions_among({seed, tile, bounds}).begin();
    fill([&](int64_t, int64_t) { return next++->score; });
  }

 private:
  double cost(const Query& /*query*/) override { return INFINITY; }
  void scan(const Query& /*query*/, const HitSink& /*sink*/) override {}

  const Question& question_;
  const FarmGoal* farm_;
  Stencil stencil_;
  StencilRows rows_;
  SurveyBook surveys_;
  std::optional<SiteScorer> sites_;
};

}  // namespace

void write_scores(const Question& question, std::span<int32_t> scores, Facilities facilities,
                  const Context& context) {
  const Region& whole = question.region;
  TileScorer scorer(question);
  const std::unique_ptr<Tasks> tasks = facilities.tasks(0);
  const int64_t side = scorer.side();
  for (int64_t z = 0; z < whole.height; z += side) {
    for (int64_t x = 0; x < whole.width; x += side) {
      check_interrupt(context);
      const Region tile = intersection(whole, {whole.x0 + x, whole.z0 + z, side, side});
      tasks->add([&, tile, first = &scores[z * whole.width + x]] { scorer.write(tile, first); });
    }
  }
  tasks->wait();
}

}  // namespace slimelab::host
