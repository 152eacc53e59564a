#include "record/entry.hpp"
#include "base/long_work.hpp"
#include "base/numbers.hpp"
#include "os/facilities.hpp"
#include "record/csv_files.hpp"
#include "record/journal.hpp"
#include "record/questions.hpp"

#include <fmt/format.h>

namespace slimelab::host {

StoredRun::StoredRun(fs::path from)
    : folder(std::move(from)),
      record(load_record(folder)),
      inputs(load_inputs(folder, record.inputs)),
      experiment(stored_experiment(inputs, folder)) {
  experiment.name = record.name;
  experiment.controls = {};
  const auto is_same = [](const Case& this_case, const CaseRecord& stored) {
    return this_case.question.key() == stored.key;
  };
  if (!std::equal(experiment.cases.begin(), experiment.cases.end(), record.cases.begin(),
                  record.cases.end(), is_same)) {
    refuse("{} is damaged or was edited: its cases are not those of {}",
           (folder / kRecordFile).string(), kExperimentFile);
  }
}

void refuse_unless_whole(const StoredRun& run, bool needs_all) {
  const std::string remedy = "; try: slimelab resume " + shell_word(run.folder);
  HitsReader hits(hits_file_in(run.folder));
  for (size_t index = 0; index < run.record.cases.size(); ++index) {
    const CaseRecord& stored = run.record.cases[index];
    if (stored.lacks_answer_for(Status::kFailed)) {
      refuse("the run in {} is not finished, as a scanner failed in case {}{}", run.folder.string(),
             index + 1, remedy);
    }
    if (!stored.has_answer() || run.experiment.cases[index].question.count_only()) continue;
    uint64_t count = 0;
    Digest digest;
    for (const RowSource rows = hits.rows_of_case(index + 1); const auto row = rows(); ++count)
      digest.add(*row);
    const bool is_archived =
        count == kArchivedHits && stored.count > count && !exists(run.folder / Journal::kFileName);
    if (is_archived && needs_all) {
      throw BadInput(fmt::format("{} has only the first {} hits of case {}", run.folder.string(),
                                 kArchivedHits, index + 1),
                     "archive the run folder, or a replay with " + key_ref("out"));
    }
    if (is_archived || (count == stored.count && digest.text() == stored.hits_digest)) continue;
    refuse("{} was cut short or edited: its {} of case {} are not the {} of the record{}",
           (run.folder / kHitsFile).string(), counted(count, "hit"), index + 1,
           grouped(stored.count), remedy);
  }
}

std::vector<CaseResult> stored_results(const StoredRun& run) {
  std::vector<CaseResult> cases;
  HitsReader hits(hits_file_in(run.folder));
  for (const CaseRecord& stored : run.record.cases) {
    const Question& question = run.experiment.cases[cases.size()].question;
    const size_t stencils = question.stencil_values();
    const auto answer = std::make_shared<Answer>(question.ranking(), machine_facilities());
    for (const RowSource rows = hits.rows_of_case(cases.size() + 1); const auto row = rows();) {
      if (row->stencil >= stencils)
        refuse("{} was edited: a hit has an unknown stencil", hits_file_in(run.folder).string());
      answer->add(*row);
    }
    if (question.count_by == CountBy::kNothing && question.count_only())
      answer->add_count(stored.count);
    for (const Count& row : stored.counts) answer->add_counts({{row.key, row.count}});
    answer->finish();
    cases.push_back({stored.results, stored.has_answer() ? answer : nullptr, stored.coverage});
  }
  return cases;
}

std::optional<std::vector<CaseResult>> whole_results(const StoredRun& run) {
  std::vector<CaseResult> cases = stored_results(run);
  const auto is_whole = [](const CaseRecord& stored, const CaseResult& read) {
    const bool may_turn_exact =
        stored.coverage.is_best_effort &&
        std::ranges::count(stored.results, kAuto, &ScannerResult::scanner) > 0;
    return stored.went_well() && !stored.coverage.was_stopped() && !may_turn_exact && read.answer &&
           read.answer->count() == stored.count && read.answer->digest() == stored.hits_digest;
  };
  if (!std::ranges::equal(run.record.cases, cases, is_whole)) return std::nullopt;
  return cases;
}

std::optional<std::string> differs_from_stored(const Question& question, const CaseRecord& stored,
                                               const RowSource& stored_rows, const Answer& answer,
                                               const Context& context) {
  // The list may end after the rows that an archive entry keeps. The new one is then cut there too.
  uint64_t read = 0;
  bool is_cut = false;
  const RowSource old_rows = [&] {
    const auto row = stored_rows();
    is_cut = !row && read == kArchivedHits && stored.count > read;
    read += row ? 1 : 0;
    return row;
  };
  const RowSource new_rows = [&, all = rows_of(answer, context)] {
    return is_cut ? std::nullopt : all();
  };
  const auto in_file = [](const char* file, const Difference& found) {
    return fmt::format("against {}, {}", file, difference_text(found));
  };

  const Ranking ranking = question.ranking();
  if (const Difference found = difference(old_rows, new_rows, ranking); !found.empty()) {
    return in_file(kHitsFile, found);
  }
  const RowSource first_rows = limited(rows_of(answer, context), CaseRecord::kFirstHits);
  if (const auto found = difference(rows_of(stored.first_hits), first_rows, ranking);
      !found.empty()) {
    return in_file(kRecordFile, found);
  }
  for (const Count& row : stored.counts) {
    const uint64_t now = answer.counts().contains(row.key) ? answer.counts().at(row.key) : 0;
    if (now == row.count) continue;
    return fmt::format("{} has {} under the {} {}, but there are now {}", kRecordFile, row.count,
                       count_by_text(question.count_by), row.key, now);
  }
  if (stored.count == answer.count() && stored.hits_digest == answer.digest()) return std::nullopt;
  return fmt::format("{} has the count {} and the digest {}, but they are now {} and {}{}",
                     kRecordFile, stored.count, stored.hits_digest, answer.count(), answer.digest(),
                     is_cut ? fmt::format("; the {} stored hits are equal", read) : "");
}

std::optional<std::string> refute_stored(const Question& question, const CaseRecord& stored,
                                         const RowSource& stored_rows, const Context& context) {
  LongWork work(context, "the stored hits", stored.count);
  for (const RowSource& rows : {stored_rows, rows_of(stored.first_hits)}) {
    while (const auto row = rows()) {
      work.advance();
      if (question.confirms(*row)) continue;
      return fmt::format("the stored hit ({},{}) of seed {} is none", row->x, row->z, row->seed);
    }
  }
  return std::nullopt;
}

}  // namespace slimelab::host
