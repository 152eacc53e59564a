#include "present/remarks.hpp"

#include <fmt/format.h>

#include <set>

#include "base/numbers.hpp"
#include "present/hit_table.hpp"
#include "query/site_survey.hpp"
#include "report/speed.hpp"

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

std::string summary(const Question& question, const CaseResult& outcome) {
  if (!outcome.answer) return "No answer.";
  std::string line = answer_line(question, outcome.answer->count(), outcome.coverage);
  if (outcome.results.size() != 1 || question.why_moot() || outcome.was_interrupted() ||
      outcome.coverage.end == Coverage::End::kSample)
    return line;
  const ScannerResult& only = outcome.results[0];
  if (only.status != Status::kOk || only.plugins.empty()) return line;
  const double seconds = outcome.coverage.is_complete()
                             ? timing(only, &Sample::total_seconds).median
                             : only.samples.back().total_seconds;
  return fmt::format("{} Searched by {} on {} in {}.", line, only.plugins.back().name,
                     device_text(only), duration_text(seconds));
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

bool lacks_only_a_gpu(const CaseRecord& one) {
  return !one.results.empty() && std::ranges::all_of(one.results, [](const ScannerResult& result) {
    return result.status == Status::kSkipped && result.device == kCuda;
  });
}

std::string how_to_resume(const fs::path& folder) {
  return "To go on from here, run: slimelab resume " + shell_word(folder);
}

std::vector<std::string> problems(const Record& record) {
  std::vector<std::string> lines;
  std::set<std::string> said;
  for (size_t index = 0; index < record.cases.size(); ++index) {
    const std::string where = record.cases.size() > 1 ? fmt::format(" in case {}", index + 1) : "";
    for (const ScannerResult& result : record.cases[index].results) {
      const std::string who =
          fmt::format("{} on {}{}", scanner_text(result), result.device_used(), where);
      std::string line;
      if (result.status == Status::kFailed) line = fmt::format("error: {} failed: ", who);
      if (result.status == Status::kWrong) line = fmt::format("error: {} is wrong: ", who);
      if (result.status == Status::kDeclined) line = fmt::format("{} declined: ", who);
      if (result.status == Status::kSkipped)
        line = result.device == kAuto ? "Skipped: " : fmt::format("Skipped on {}: ", result.device);
      if (!line.empty() && said.insert(line += result.message).second)
        lines.push_back(one_line(line));
    }
  }
  if (std::ranges::any_of(record.cases, lacks_only_a_gpu))
    lines.emplace_back("To search on the CPU instead, run it anew with --device cpu.");
  return lines;
}

}  // namespace slimelab::host
