#include "report/exports.hpp"

#include <fmt/format.h>

#include <set>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "export/export_formats.hpp"
#include "export/site_plan.hpp"
#include "os/files.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kLongestName = 200;

constexpr size_t kLargestExport = 256 * kMebibyte;

std::string key_of(const fs::path& file) {
  return absolute(file).lexically_normal();
}

Exported exported_from(const Results& results) {
  const Experiment& experiment = results.experiment;
  const Question& question = results.question(0);
  const bool has_name =
      !experiment.name.empty() && experiment.name != results.record.inputs.command;
  Exported exported{question,
                    {},
                    has_name ? one_line(experiment.name) : "Slime",
                    !results.cases[0].coverage.is_complete()};
  const Answer& answer = *results.cases[0].answer;
  const Ranking order = question.ranking().by_merit();
  for (size_t slice = 0;
       slice < answer.rows().slices() && (slice == 0 || question.pattern() || question.per_seed);
       ++slice) {
    std::ranges::copy(answer.rows().slice(slice), std::back_inserter(exported.rows));
    const auto end =
        exported.rows.begin() + std::min<int64_t>(std::ssize(exported.rows), kMostWaypoints);
    std::partial_sort(exported.rows.begin(), end, exported.rows.end(), order);
    exported.rows.erase(end, exported.rows.end());
  }
  return exported;
}

std::string account_of(const fs::path& file, const Exported& exported, uint64_t count) {
  const int64_t seed = exported.rows[0].seed;
  return one_line(fmt::format(
      "Wrote {}, with {} of {}{}.{}", file.string(),
      export_format(file).needs_plan ? "the first"
                                     : grouped(std::ranges::count(exported.rows, seed, &Row::seed)),
      counted(count, exported.question.noun()),
      exported.question.seeds.size() > 1 ? fmt::format(", for the seed {}", seed) : "",
      exported.is_partial ? " It is partial, and says so." : ""));
}

}  // namespace

Exports::Exports(Experiment& experiment, Journal& journal, const Context& context)
    : journal_(journal), open_(journal.open_exports()) {
  std::vector<fs::path>& files = experiment.controls.exports;
  std::set<std::string> seen;
  for (const fs::path& file : files) {
    check(experiment, file);
    if (!seen.insert(key_of(file)).second) throw BadInput(file.string() + " is exported twice");
  }
  for (const auto& [file, hash] : open_) {
    try {
      if (seen.contains(file)) continue;
      check(experiment, file);
      files.emplace_back(file);
    } catch (const BadInput& cause) {
      note(context,
           warning(one_line(fmt::format("an export of this run is left out: {}.", cause.what()))));
    }
  }
  for (const std::string& file : seen) open_.try_emplace(file);
  if (!seen.empty()) journal.keep_open_exports(open_);
}

void Exports::check(const Experiment& experiment, const fs::path& file) const {
  const Question& question = experiment.cases[0].question;
  const Region box = question.footprint(true);
  const fs::path folder = absolute(file).parent_path();
  if (export_format(file).needs_plan && std::max(box.width, box.height) > SitePlan::kLargestSide)
    refuse("cannot export {}: a plan is {} chunks across at most", file.string(),
           SitePlan::kLargestSide);
  if (experiment.cases.size() > 1)
    throw BadInput("an export is of one search, and this experiment has several cases");
  if (question.count_only()) throw BadInput("an export needs places, and this search only counts");
  if (experiment.name.size() > kLongestName)
    refuse("the name of an export has {} bytes at most", kLongestName);
  refuse_to_overwrite(file);
  if (!can_write_in(folder))
    refuse("cannot export {}: {} is no folder that can be written to", file.string(),
           folder.string());
}

void Exports::refuse_to_overwrite(const fs::path& file) const {
  if (!exists(symlink_status(file))) return;
  const auto own = open_.find(key_of(file));
  if (own == open_.end() || !is_regular_file(symlink_status(file)) ||
      hash_of(read_file(file, kLargestExport)) != own->second)
    throw BadInput(file.string() + " already exists, and slimelab overwrites nothing");
}

std::vector<std::string> Exports::write(const Results& results, const Context& context) {
  const std::vector<fs::path>& files = results.experiment.controls.exports;
  if (files.empty() || results.cases.empty()) return {};
  if (results.count() == 0) {
    note(context, warning("nothing was found, so nothing is exported."));
    return {};
  }
  const Exported exported = exported_from(results);
  std::vector<std::string> failures;
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const std::runtime_error& error) {
      failures.emplace_back(error.what());
    }
  };
  const Journal::OpenExports before = journal_.open_exports();
  for (const fs::path& file : files) {
    attempt([&] {
      const std::string bytes = export_format(file).bytes(exported);
      refuse_to_overwrite(file);
      write_file(file, bytes);
      open_[key_of(file)] = hash_of(bytes);
      if (!exported.is_partial) open_.erase(key_of(file));
      note(context, account_of(file, exported, results.count()));
    });
  }
  journal_.keep_open_exports(open_);
  if (journal_.is_stored() && (!journal_.is_resumed() || open_ != before))
    attempt([&] { journal_.commit(); });
  return failures;
}

}  // namespace slimelab::host
