#include "present/remarks.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"
#include "present/hit_table.hpp"
#include "query/site_survey.hpp"

namespace slimelab::host {

std::string case_heading(const std::string& name, const std::string& title, size_t index,
                         size_t cases) {
  const std::string number = cases > 1 ? fmt::format("Case {} of {}", index + 1, cases) : "Search";
  return one_line(fmt::format("{}{}: {}", number, name.empty() ? "" : ", " + name, title));
}

std::string share_text(double share) {
  if (share >= 0.999) return "over 99.9%";
  return share >= 0.001 || share == 0 ? fmt::format("{:.1f}%", 100 * share)
                                      : roughly(100 * share) + '%';
}

std::string answer_line(const Question& question, uint64_t count, const Coverage& coverage) {
  if (const auto cause = question.why_moot()) return *cause;
  const std::string rows = counted(count, question.noun());
  if (coverage.is_best_effort) return rows + ": best found, not proven best.";
  if (coverage.was_stopped()) {
    return fmt::format("Partial result: {} so far, with {} of the search covered{}.", rows,
                       share_text(coverage.share),
                       question.keep() == 0  ? ""
                       : !question.pattern() ? ": best found, not proven best"
                                             : ": nearest found, not proven nearest") +
           (question.count_by == CountBy::kNothing
                ? ""
                : " The expected counts are for that share, as if it were spread evenly.");
  }
  if (coverage.is_complete()) return count_text(question, count) + '.';
  const std::string covers = fmt::format(" The sample covers {}.", share_text(coverage.share));
  if (count == 0)
    return "Projection: the sample has no hit, though the whole may have some." + covers;
  return fmt::format("Projection: {} in the sample, and so about {} in all.{}",
                     counted(count, "hit"), roughly(count / coverage.share), covers);
}

std::optional<std::string> score_at_center(const Question& question) {
  if (!question.farm() || !question.center_block || question.seeds.size() > 1 ||
      question.why_moot())
    return std::nullopt;
  const auto [x, z] = *question.center_block;
  const Row row = row_at_block(question, question.seeds[0], {x, z});
  const FarmGoal& farm = *question.farm();
  return fmt::format("Block {},{} itself scores {}{}.", x, z, row.score,
                     farm.mask.floors ? fmt::format(", from y {}", farm.stand_of(row)) : "");
}

std::optional<std::string> sisters_line(const Question& question, const Row& best,
                                        const Context& context) {
  if (!question.farm() || !question.spans_all_worlds() || !question.terrain) return std::nullopt;
  Site site = site_of(question, best);
  site.terrain = question.terrain;
  std::vector<std::string> sisters;
  for (const auto& [seed, survey] : sister_seeds(site, context))
    sisters.push_back(fmt::format(
        "{} ({})", seed,
        survey.worst_biome() ? "biomes cost " + biome_cost_text(survey) : "biomes cost nothing"));
  return fmt::format(
      "World seeds with the first row's slime chunks, and the best biomes there in {}: {}.",
      question.terrain->text(), joined(sisters, ", "));
}

std::string editions_text(const Experiment& experiment) {
  const auto of_bedrock = std::ranges::count_if(
      experiment.cases, [](const Case& one) { return one.question.rule.is_bedrock; });
  return fmt::format("Minecraft {} Edition", of_bedrock == 0 ? "Java"
                                             : of_bedrock == std::ssize(experiment.cases)
                                                 ? "Bedrock"
                                                 : "Java and Bedrock");
}

std::vector<std::string> remarks_on_chance(const Experiment& experiment) {
  if (experiment.count_by() == CountBy::kNothing) return {};
  std::vector<std::string> lines = {
      "The expected counts assume independent chunks. Real ones are not: 3x3s are about 1.5 times "
      "as common as that."};
  const auto has_blocks = [](const Case& one) {
    return one.question.farm() && one.question.farm()->mask.blocks > 1;
  };
  if (std::ranges::any_of(experiment.cases, has_blocks))
    lines.emplace_back(
        "They are for one block, and a position scores its best of 256, so its scores lie higher.");
  return lines;
}

std::vector<std::string> footnotes(const Experiment& experiment) {
  const auto any = [&](auto test) {
    return std::any_of(experiment.cases.begin(), experiment.cases.end(),
                       [&](const Case& this_case) { return test(this_case.question); });
  };
  std::vector<std::string> notes = {"The answers are for " + editions_text(experiment) + '.'};
  if (!any([](const Question& q) { return !q.why_moot(); })) return notes;
  if (any([](const Question& q) {
        return q.farm() ? !q.farm()->biomes : q.seeds.size() == 1 && !q.count_only();
      })) {
    notes.push_back(fmt::format(
        "Biomes are not checked: mushroom fields and the deep dark spawn no slimes. Slimes need y "
        "below {}.",
        experiment.cases[0].question.spawning.highest_floor + 1));
  }
  if (any([](const Question& q) { return q.farm() && q.farm()->mask.floors; }))
    notes.emplace_back(
        "A score counts floor blocks in range, and ranks sites. It is not a rate of slimes.");
  if (any(std::mem_fn(&Question::spans_all_worlds))) {
    notes.emplace_back(
        "Each 48-bit seed stands for 65,536 world seeds with the same slime chunks: "
        "add any multiple of 2^48.");
    notes.emplace_back(
        "Seeds come in large families, so one place can have far more or fewer than chance "
        "predicts.");
  }
  for (std::string& line : remarks_on_chance(experiment)) notes.push_back(std::move(line));
  return notes;
}

}  // namespace slimelab::host
