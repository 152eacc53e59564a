#include "report/exports.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "base/numbers.hpp"
#include "report/export_formats.hpp"
#include "report/site_plan.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kLongestName = 200;

void refuse_to_overwrite(const fs::path& file) {
  if (exists(symlink_status(file)))
    throw BadInput(file.string() + " already exists, and slimelab overwrites nothing");
}

}  // namespace

void check_exports(const Experiment& experiment) {
  std::set<fs::path> seen;
  for (const fs::path& file : experiment.controls.exports) {
    const Question& question = experiment.cases[0].question;
    const Region box = question.footprint(true);
    const fs::path folder = absolute(file).parent_path();
    if (export_format(file).needs_plan && std::max(box.width, box.height) > SitePlan::kLargestSide)
      throw BadInput(fmt::format("cannot export {}: a plan is {} chunks across at most",
                                 file.string(), SitePlan::kLargestSide));
    if (experiment.cases.size() > 1)
      throw BadInput("an export is of one search, and this experiment has several cases");
    if (question.count_only())
      throw BadInput("an export needs places, and this search only counts");
    if (experiment.name.size() > kLongestName)
      throw BadInput(fmt::format("the name of an export has {} bytes at most", kLongestName));
    if (!seen.insert(absolute(file).lexically_normal()).second)
      throw BadInput(file.string() + " is exported twice");
    refuse_to_overwrite(file);
    if (!is_directory(folder) || access(folder.c_str(), W_OK) != 0)
      throw BadInput(fmt::format("cannot export {}: {} is no folder that can be written to",
                                 file.string(), folder.string()));
  }
}

void write_exports(const Results& results, const Context& context) {
  const Experiment& experiment = results.experiment;
  if (experiment.controls.exports.empty() || results.cases.empty()) return;
  if (results.count() == 0)
    return note(context, "warning: nothing was found, so nothing is exported.");

  const Question& question = results.question(0);
  const bool has_name =
      !experiment.name.empty() && experiment.name != results.record.inputs.command;
  Exported exported{question, {}, has_name ? one_line(experiment.name) : "Slime"};
  const Answer& answer = *results.cases[0].answer;
  const Ranking order = question.ranking().by == Ranking::By::kSeed
                            ? Ranking{Ranking::By::kDistance, question.center}
                            : question.ranking();
  for (size_t slice = 0; slice < answer.rows().slices() && (slice == 0 || question.pattern());
       ++slice) {
    std::ranges::copy(answer.rows().slice(slice), std::back_inserter(exported.rows));
    const auto end =
        exported.rows.begin() + std::min<int64_t>(std::ssize(exported.rows), kMostWaypoints);
    std::partial_sort(exported.rows.begin(), end, exported.rows.end(), order);
    exported.rows.erase(end, exported.rows.end());
  }
  const uint64_t waypoints = std::ranges::count(exported.rows, exported.rows[0].seed, &Row::seed);
  for (const fs::path& file : experiment.controls.exports) {
    const ExportFormat& format = export_format(file);
    refuse_to_overwrite(file);
    write_file(file, format.bytes(exported));
    note(context,
         one_line(fmt::format(
             "Wrote {}, with {} of {}{}.", file.string(),
             format.needs_plan ? "the first" : grouped(static_cast<int64_t>(waypoints)),
             counted(answer.count(), question.noun()),
             question.seeds.size() > 1 ? fmt::format(", for the seed {}", exported.rows[0].seed)
                                       : "")));
  }
}

}  // namespace slimelab::host
