#include "web/wording.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "present/answer_text.hpp"

namespace slimelab::host::web {
namespace {

std::string what_counts(const FarmGoal& farm) {
  const Mask& mask = farm.mask;
  if (mask.floors) {
    return fmt::format("the blocks of {}{}", counted(mask.floors->levels.size(), "floor"),
                       farm.biomes ? " and the biomes of " + farm.biomes->text() : "");
  }
  if (!mask.ring) return counted(mask.stencil_at(0).cells.size(), "whole chunk");
  return fmt::format("the blocks of one floor, {} to {} away", mask.ring->inner, mask.ring->outer);
}

std::string blocks_text(int64_t first_chunk, int64_t chunks) {
  return fmt::format("{} to {}", grouped(first_chunk * kBlocksPerChunk),
                     grouped((first_chunk + chunks) * kBlocksPerChunk - 1));
}

}  // namespace

std::string title_for(const Question& question) {
  const FarmGoal* farm = question.farm();
  const Region& region = question.region;
  return fmt::format("{}; {}; {}",
                     farm ? fmt::format("{} by {}{}", farm->which_text(), what_counts(*farm),
                                        question.per_seed ? ", for each seed" : "")
                          : question.goal_text(),
                     question.worlds_text(),
                     question.world
                         ? "the whole world"
                         : fmt::format("the {} of X\u00A0{} and Z\u00A0{}",
                                       region.width == region.height ? "square" : "rectangle",
                                       blocks_text(region.x0, region.width),
                                       blocks_text(region.z0, region.height)));
}

std::string summary_for(const Question& question, uint64_t count, const Coverage& coverage) {
  if (question.why_moot() || !coverage.is_complete()) return answer_line(question, count, coverage);
  if (question.is_frontier() && count > 1)
    return counted(count, "place") + ", each better than all that are nearer.";
  if (count != 0) return counted(count, question.noun()) + '.';
  const double expected = question.expected_rows();
  if (expected == 0) return "Nothing found.";
  return expected >= 0.5
             ? fmt::format("Nothing found, though chance would give about {} here.",
                           roughly_in_words(std::round(expected)))
             : fmt::format("Nothing found. By chance, one in {} such searches finds something.",
                           roughly_in_words(1 / -std::expm1(-expected)));
}

std::string odds_text(double odds) {
  if (odds == 0 || odds == 1)
    return fmt::format("slime in {} of the seeds", odds == 0 ? "none" : "all");
  return fmt::format("slime in {}% of the seeds", odds < 0.01 ? "under 1"
                                                  : odds > 0.99
                                                      ? "over 99"
                                                      : fmt::format("{:.0f}", 100 * odds));
}

}  // namespace slimelab::host::web
