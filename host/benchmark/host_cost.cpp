#include "benchmark/host_cost.hpp"

#include <algorithm>

#include "engine/core_speed.hpp"
#include "os/task_group.hpp"
#include "query/score_odds.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

constexpr HostCost kListedHit{1.2e-8, 9e-8};
constexpr double kChunkTest = 1.8e-9;
constexpr size_t kTestsOfAShape = 100;
constexpr double kClusteredHit = 2e-7;  ///< with its share of a ScoreMap
constexpr double kScoredCell = 1.5e-9;  ///< of a farm's mask, for a hit
constexpr double kKeptRow = 6e-7;       ///< of --nearest or --best
constexpr double kRowOfAFarm = 6e-7;    ///< which is sorted by rank

constexpr double kBedrockTest = 2e-7;  ///< in place of kChunkTest

// Of the mask spawn. Most hits are soon ruled out, but a count scores each in full.
constexpr double kHeightOfAHit = 4e-7, kHeightOfACount = 5e-6, kFloorBiomesOfAHit = 5e-6;
constexpr double kSurveyedFloor = 3e-5, kSurveyedBiomes = 4e-4;

constexpr HostCost kCsvRow{3e-8, 4e-8}, kJsonRow{7e-8, 1.5e-7}, kTableRow{1e-7, 1.2e-6};

double kept_rows(const Question& question) {
  if (question.count_only()) return 0;
  const double all = question.expected_rows();
  return question.keep() == 0 ? all : std::min<double>(all, question.keep());
}

/// For a SpawnScorer to take a hit.
double spawn_seconds(const Question& question) {
  const FarmGoal* farm = question.farm();
  if (farm == nullptr || !farm->mask.floors) return 0;
  return farm->mask.floors->stands() * (question.count_only() ? kHeightOfACount : kHeightOfAHit) +
         (farm->biomes ? farm->mask.scale() * kFloorBiomesOfAHit : 0);
}

/// For the plain reference to go over each row's floors.
double survey_seconds(const Question& question) {
  const FarmGoal* farm = question.farm();
  if (farm == nullptr || !farm->mask.floors) return 0;
  return kept_rows(question) * farm->mask.scale() *
         (farm->biomes ? kSurveyedBiomes : kSurveyedFloor);
}

}  // namespace

double HostCost::seconds(uint32_t threads) const {
  threads = host_threads(threads);
  return thread_slowness(threads) * std::max(alone, (alone + shared) / threads);
}

HostCost intake_cost(const Question& question, const Query& query) {
  HostCost cost;
  if (query.count_only) return cost;
  for (const Stencil& stencil : query.stencils) {
    const double hits =
        query.anchors() * (question.shape() ? hit_chance(stencil, stencil.threshold)
                                            : ScoreOdds(stencil).of_reaching(stencil.threshold));
    const auto cells =
        static_cast<double>(question.shape() ? kTestsOfAShape : stencil.cells.size());
    cost.alone += hits * kListedHit.alone;
    cost.shared += hits * kListedHit.shared;
    cost.shared +=
        hits * (question.farm() ? kClusteredHit + cells * kScoredCell : cells * kChunkTest);
    cost.shared +=
        hits * (question.rule.is_bedrock ? cells * kBedrockTest : spawn_seconds(question));
  }
  cost.shared += survey_seconds(question);
  if (question.keep() != 0) cost.alone += kept_rows(question) * kKeptRow;
  if (const FarmGoal* farm = question.farm())
    cost.shared +=
        kept_rows(question) * (kRowOfAFarm + farm->mask.width * farm->mask.height * kChunkTest);
  return cost;
}

HostCost writing_cost(const Question& question, const std::string& format) {
  const HostCost row = format == "csv" ? kCsvRow : format == "json" ? kJsonRow : kTableRow;
  const double rows = kept_rows(question);
  return {rows * row.alone + (format == "table" ? survey_seconds(question) : 0), rows * row.shared};
}

}  // namespace slimelab::host
