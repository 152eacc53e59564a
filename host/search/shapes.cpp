// The largest rectangles and groups. A scanner passes the chunks at which a large one may start,
// and the host measures what is there.
//
// Groups are found in samples that grow to the whole question, each from the K-th score so far. For
// rectangles a large sample costs nearly as much as the whole. So their search starts from the
// score that chance predicts, scans its staircase, and steps down while too few have reached it.
#include <algorithm>
#include <functional>
#include <vector>

#include "query/queries.hpp"
#include "search/goals.hpp"
#include "search/samples.hpp"

namespace slimelab::host {
namespace {

/// Whether a rectangle starts with a solid stencil.
bool starts_with(int32_t width, int32_t height, const Stencil& stair) {
  return width >= stair.width && height >= stair.height;
}

class LargestShapes {
 public:
  LargestShapes(const ShapeGoal& goal, const Question& question, QueryRunner& runner, TopK& top)
      : goal_(goal), question_(question), runner_(runner), top_(top) {}

  void find_groups() {
    for (const Subset& sample : growing_samples(question_)) {
      runner_.scan({sample.seeds, sample.region, {Stencil::for_groups(score_to_rank())}},
                   {.take = std::bind_front(&LargestShapes::consider, this),
                    .threshold = [this] { return score_to_rank(); }});
    }
  }

  void hunt_groups(const Query& query) {
    runner_.scan(query, {.take = std::bind_front(&LargestShapes::consider, this),
                         .threshold = [this] { return score_to_rank(); },
                         .best = [this] { return top_.first(); },
                         .takes_repeats = true});
  }

  /// A long search begins with its cheap samples, so that it has something to show if it is
  /// stopped.
  void find_rectangles() {
    constexpr double kLongSeconds = 1, kCheapShare = 1.0 / 32;
    const std::vector<Subset> samples = growing_samples(question_);
    const double seconds = cost_of(samples.back());
    for (const Subset& sample :
         std::span(samples).first(seconds > kLongSeconds ? samples.size() - 1 : 0)) {
      if (cost_of(sample) < kCheapShare * seconds) walk_down(sample);
    }
    walk_down(samples.back());
  }

 private:
  /// Ties with the K-th shape may lie nearer.
  int32_t score_to_rank() const {
    const std::optional<Row> last = top_.last();
    return last ? last->score : goal_.least_score();
  }

  double cost_of(const Subset& sample) {
    double seconds = 0;
    for (const Stencil& stair : goal_.stencils_from(goal_.likely_score(sample.positions())))
      seconds += runner_.cost({sample.seeds, sample.region, {stair}});
    return seconds;
  }

  void walk_down(const Subset& sample) {
    std::vector<Stencil> scanned;
    const auto is_new = [&](const Stencil& stair) {
      return std::ranges::none_of(scanned, std::bind_front(starts_with, stair.width, stair.height));
    };
    for (int32_t guess = goal_.likely_score(sample.positions());;) {
      const std::vector<Stencil> stairs = goal_.stencils_from(std::max(guess, score_to_rank()));
      if (const auto next = std::ranges::find_if(stairs, is_new); next != stairs.end()) {
        runner_.scan({sample.seeds, sample.region, {scanned.emplace_back(*next)}},
                     {std::bind_front(&LargestShapes::consider, this)});
      } else if (guess-- <= score_to_rank()) {
        return;
      }
    }
  }

  void consider(std::span<Hit> hits) {
    const int32_t least = goal_.is_group ? score_to_rank() : 0;
    std::vector<Row> rows;
    for (const Hit& hit : hits) {
      if (hit.score >= least)
        std::ranges::copy(goal_.rows_at(hit.seed, {hit.x, hit.z}, question_.rule),
                          std::back_inserter(rows));
    }
    top_.offer(rows);
  }

  const ShapeGoal& goal_;
  const Question& question_;
  QueryRunner& runner_;
  TopK& top_;
};

}  // namespace

void find_top(const ShapeGoal& goal, const Question& question, QueryRunner& runner,
              Leaders& leaders) {
  LargestShapes search(goal, question, runner, leaders.top);
  goal.is_group ? search.find_groups() : search.find_rectangles();
}

void hunt_groups(const Question& question, const Query& query, QueryRunner& runner, TopK& top) {
  LargestShapes(*question.shape(), question, runner, top).hunt_groups(query);
}

// A rectangle belongs to the first query that has it.
void list_rows(const ShapeGoal& goal, const Question& question, QueryRunner& runner,
               Answer& answer) {
  const std::vector<Query> queries = main_queries(question);
  for (auto query = queries.begin(); query != queries.end(); ++query) {
    const auto take = [&](std::span<Hit> hits) {
      for (const Hit& hit : hits) {
        for (const Row& row : goal.rows_at(hit.seed, {hit.x, hit.z}, question.rule)) {
          const auto has_row = [&](const Query& one) {
            return starts_with(row.width(), row.height(), one.stencil());
          };
          if (std::ranges::find_if(queries, has_row) == query) answer.add(row);
        }
      }
    };
    runner.scan(*query, {take});
  }
}

}  // namespace slimelab::host
