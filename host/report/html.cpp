#include "report/html.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kainjow/mustache.hpp>
#include <set>

#include "base/context.hpp"
#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "draw/chunk_map.hpp"
#include "embedded/chart.mustache.hpp"
#include "embedded/ranking.mustache.hpp"
#include "embedded/report.mustache.hpp"
#include "embedded/table.mustache.hpp"
#include "present/answer_text.hpp"
#include "report/counts.hpp"
#include "report/finding.hpp"
#include "report/races.hpp"
#include "report/score_races.hpp"

namespace slimelab::host {
namespace {

// The template escapes every {{value}}. Only pictures, which escape their own text, go in raw.
using Data = kainjow::mustache::data;
using List = kainjow::mustache::list;
using Object = kainjow::mustache::object;

constexpr size_t kMapsInCase = 3;
constexpr size_t kCasesWithMaps = 6;
constexpr size_t kMostOpenCases = 3;
constexpr size_t kMostCountRows = 100;

Data partial_of(std::string_view text) {
  return kainjow::mustache::partial([text] { return std::string(text); });
}

Data table_data(const Table& table) {
  const auto cell = [&](const std::string& text, size_t column) {
    return Object{{"text", text}, {"number", Data(table.columns[column].is_number)}};
  };
  List headings;
  for (size_t i = 0; i < table.columns.size(); ++i)
    headings.emplace_back(cell(table.columns[i].heading, i));
  List rows;
  for (const auto& row : table.rows) {
    List cells;
    for (size_t i = 0; i < row.size(); ++i) cells.emplace_back(cell(row[i], i));
    rows.emplace_back(Object{{"cells", cells}});
  }
  return Object{{"headings", headings}, {"rows", rows}};
}

/// The rows of a race, the fastest first: as bars from 0 or, on a log scale, as dots.
Data ranking_data(const CaseRecord& case_record) {
  std::vector<const ScannerResult*> timed = by_speed(case_record.results);
  std::erase_if(timed, [](const ScannerResult* result) { return result->anchors <= 0; });
  if (timed.size() < 2) return {false};
  const Scale scale(mapped(timed, [](auto* result) { return anchors_per_second(*result); }));
  const auto percent = [&](double rate) {
    return fmt::format("{:.2f}", 100 * scale.position(rate));
  };
  List rows;
  for (const ScannerResult* result : timed) {
    const Interval time(log_seconds(*result));
    rows.emplace_back(Object{{"name", row_name(*result, case_record)},
                             {"rate", rate_text(anchors_per_second(*result))},
                             {"gpu", Data(is_accelerator(result->device_used()))},
                             {"middle", percent(anchors_per_second(*result))},
                             {"has_interval", Data(time.is_measured)},
                             {"slowest", percent(result->anchors / time.high)},
                             {"fastest", percent(result->anchors / time.low)}});
  }
  List ticks;
  for (const double tick : scale.ticks())
    ticks.emplace_back(
        Object{{"at", percent(tick)}, {"text", tick > 0 ? round_rate_text(tick) : "0"}});
  return Object{{"rows", rows}, {"ticks", ticks}, {"logarithmic", Data(scale.is_logarithmic())}};
}

/// Text keeps its size, so a chart is drawn once for a wide screen and once for a phone.
Data chart_data(const Chart& chart, bool is_lead) {
  List key;
  for (const Chart::Series& line : chart.series)
    key.emplace_back(Object{{"name", line.name}, {"colour", fmt::format("{:06x}", line.colour)}});
  return Object{{"title", chart.title},
                {"caption", chart.caption},
                {"key", key},
                {"wide", (is_lead ? chart.picture(960, 400) : chart.picture(500, 300)).svg()},
                {"narrow", chart.picture(330, 300).svg()}};
}

std::string answer_text(const Question& question, const CaseRecord& case_record) {
  if (!case_record.has_answer()) return "No answer.";
  if (case_record.counts.empty() || !case_record.is_complete())
    return answer_line(question, case_record.count, case_record.coverage);
  return count_finding(question, case_record);
}

/// A line for each case.
Table overview_table(const Record& record) {
  Table table{{numbers("case"), "question", numbers("hits"), "best score by", numbers("score"),
               "fastest", numbers("anchors/s"), numbers("lead"), numbers("95% interval")}};
  for (const CaseRecord& case_record : record.cases) {
    const auto timed = by_speed(case_record.results);
    const auto standing = standing_of(case_record.results);
    const Table scores = score_table(record, case_record);
    const bool is_clear = standing && standing->tied.empty();
    table.rows.push_back(
        {std::to_string(table.rows.size() + 1),
         case_record.name.empty() ? case_record.title : case_record.name,
         case_record.has_answer()
             ? grouped(case_record.count) + (case_record.is_complete() ? ""
                                             : case_record.sample != 0 ? " in a sample"
                                                                       : " so far")
             : "no answer",
         scores.rows.empty() ? "" : scores.rows[0][0], scores.rows.empty() ? "" : scores.rows[0][2],
         standing ? row_name(*timed[0], case_record) : "",
         timed.empty() ? "" : rate_text(anchors_per_second(*timed[0])),
         is_clear   ? ratio_text(standing->lead.value)
         : standing ? "too close"
                    : "",
         is_clear ? interval_text(standing->lead) : ""});
  }
  table.drop_empty_columns();
  return table;
}

Data case_data(const Question& question, const Record& record, size_t index, bool with_maps,
               bool with_ranking) {
  const CaseRecord& case_record = record.cases[index];
  List problems;
  List maps;
  std::set<std::string> said;
  for (const ScannerResult& result : case_record.results) {
    if (result.status == Status::kOk) continue;
    const std::string text =
        fmt::format("{}: {}: {}", result.lacks_its_gpu() ? result.device : result.title(),
                    status_text(result.status), spelt(result.message));
    if (said.insert(text).second)
      problems.emplace_back(Object{{"text", text}, {"fault", Data(result.is_at_fault())}});
    if (result.difference.missing.empty() && result.difference.extra.empty()) continue;
    maps.emplace_back(Object{{"svg", difference_map(question, result).svg()},
                             {"caption", "Where " + result.title() + " differs"}});
  }
  for (size_t i = 0; with_maps && i < std::min(case_record.first_hits.size(), kMapsInCase); ++i) {
    const Row& row = case_record.first_hits[i];
    if (!question.asks_about(row)) continue;
    const ChunkMap map = map_of(question, row);
    maps.emplace_back(Object{{"svg", picture_of(map).svg()}, {"caption", map.caption}});
    if (area(map.view) > 1500) break;  // one large map is enough
  }
  List tables;
  for (const Table& table :
       {count_table(question, case_record.counts, kMostCountRows), score_table(record, case_record),
        timing_table(case_record), time_use_table(case_record)}) {
    if (!table.rows.empty()) tables.push_back(table_data(table));
  }
  return Object{
      {"heading", case_heading(case_record.name, case_record.title, index, record.cases.size())},
      {"is_open", Data(record.cases.size() <= kMostOpenCases || !case_record.went_well())},
      {"answer", trim(answer_text(question, case_record) + ' ' +
                      trim(spelt(race_finding(case_record)) + ' ' + score_finding(case_record)))},
      {"tables", tables},
      {"ranking", with_ranking ? ranking_data(case_record) : Data(false)},
      {"problems", problems},
      {"maps", maps}};
}

/// What the page leads with.
List findings_of(const Experiment& experiment, const Record& record) {
  List findings;
  const std::string race = spelt(race_finding(record));
  const size_t cases = std::min(record.cases.size(), experiment.cases.size());
  if (const std::string wins = score_finding(record); !wins.empty())
    return race.empty() ? List{wins} : List{wins, race};
  if (race.empty() && cases > kMostOpenCases && experiment.count_by() == CountBy::kNothing) {
    const auto [least, most] = std::ranges::minmax_element(record.cases, {}, &CaseRecord::count);
    return {fmt::format("The {} cases have from {} to {}.", cases, grouped(least->count),
                        counted(most->count, "hit"))};
  }
  for (size_t index = 0; index < std::min(cases, kMostOpenCases); ++index) {
    const CaseRecord& one = record.cases[index];
    const std::string scores = score_finding(one);
    if (!scores.empty()) findings.emplace_back(scores);
    if (!race.empty() && one.counts.empty() && one.is_complete()) continue;
    const std::string name = one.name.empty() ? fmt::format("Case {}", index + 1) : one.name;
    findings.emplace_back((cases > 1 ? name + ": " : "") +
                          answer_text(experiment.cases[index].question, one));
  }
  if (!race.empty()) findings.emplace_back(race);
  return findings;
}

std::string verdict_text(const Experiment& experiment, const Record& record) {
  std::set<std::string> faulty;
  std::set<std::string> right;
  size_t unanswered = 0;
  for (const CaseRecord& case_record : record.cases) {
    unanswered += case_record.has_answer() ? 0 : 1;
    for (const ScannerResult& result : case_record.results) {
      if (result.is_at_fault()) faulty.insert(result.title());
      if (result.status == Status::kOk && !result.is_best_effort() &&
          (case_record.sample != 0 || !result.is_projected()))
        right.insert(result.title());
    }
  }
  if (!faulty.empty()) return fmt::format("Failed or wrong: {}.", fmt::join(faulty, ", "));
  if (unanswered > 0) return counted(unanswered, "case") + " got no answer.";
  const auto is_open = [](const CaseRecord& one) {
    return one.coverage.was_stopped() || one.coverage.is_best_effort;
  };
  if (std::ranges::any_of(record.cases, is_open))
    return "The search is not complete. Each listed hit passed the plain reference, but there may "
           "be others.";
  const auto counts = [](const Case& this_case) { return this_case.question.count_only(); };
  if (std::ranges::all_of(experiment.cases, counts))
    return right.size() < 2 ? "No second scanner confirms the counts."
                            : "The scanners agree on every count in every round.";
  if (right.size() < 2)
    return "Every hit passed the plain reference. No second scanner confirms that none is missing.";
  const auto is_sampled = [](const CaseRecord& case_record) { return case_record.sample != 0; };
  return fmt::format("The scanners agree on every hit in every round{}.",
                     std::ranges::any_of(record.cases, is_sampled)
                         ? ", but sampled cases are projections and are not compared"
                         : "");
}

Table machine_table(const Record& record) {
  const Machine& machine = record.machine;
  Table table{{{"part"}, {"details"}}};
  if (machine.cores != 0) {
    table.rows.push_back(
        {"machine", fmt::format("{}, {}, {} GiB, {}", machine.cpu, counted(machine.cores, "core"),
                                machine.memory_bytes >> 30, machine.system)});
  }
  table.rows.push_back({"slimelab " + record.slimelab_version, machine.compiler});
  std::set<std::vector<std::string>> rows;
  for (const PluginRecord& plugin : record.plugins()) {
    if (!plugin.hardware.empty()) rows.insert({"GPU", plugin.hardware});
    rows.insert({plugin.file + " " + plugin.version, plugin.build + " " + plugin.hash});
  }
  table.rows.insert(table.rows.end(), rows.begin(), rows.end());
  for (const Source& source : record.sources)
    table.rows.push_back({source.path, source.commit.empty()
                                           ? "not in git"
                                           : "commit " + source.commit +
                                                 (source.has_changes ? ", with changes" : "")});
  return table;
}

}  // namespace

std::string report_page(const Experiment& experiment, const Record& record) {
  std::vector<Chart> charts = score_charts(experiment, record);
  const auto scored = std::ssize(charts);
  std::ranges::move(sweep_charts(experiment, record), std::back_inserter(charts));
  paint(charts);
  std::ranges::move(count_charts(experiment, record),
                    std::inserter(charts, charts.begin() + scored));
  List other_charts;
  for (size_t index = 1; index < charts.size(); ++index)
    other_charts.push_back(chart_data(charts[index], false));
  const bool leads_with_ranking = charts.empty() && !record.cases.empty();

  List cases;
  std::set<std::string> mapped;
  for (size_t index = 0; index < std::min(record.cases.size(), experiment.cases.size()); ++index) {
    const CaseRecord& case_record = record.cases[index];
    const bool with_maps = mapped.size() < kCasesWithMaps && case_record.count > 0 &&
                           mapped.insert(case_record.hits_digest).second;
    cases.push_back(case_data(experiment.cases[index].question, record, index, with_maps,
                              index > 0 || !leads_with_ranking));
  }
  List warnings;
  for (const std::string& line : timing_warnings(record))
    warnings.emplace_back("Warning: " + spelt(line));
  const Object page{
      {"name", record.name},
      {"description", record.description},
      {"started", record.started},
      {"editions", editions_text(experiment)},
      {"imported", record.imported},
      {"findings", findings_of(experiment, record)},
      {"verdict", verdict_text(experiment, record)},
      {"went_well", Data(std::ranges::all_of(record.cases, &CaseRecord::went_well))},
      {"warnings", warnings},
      {"lead_chart", charts.empty() ? Data(false) : chart_data(charts[0], true)},
      {"lead_ranking", leads_with_ranking ? ranking_data(record.cases[0]) : Data(false)},
      {"chance", joined(remarks_on_chance(experiment), " ")},
      {"charts", other_charts},
      {"overview", record.cases.size() > 1 ? table_data(overview_table(record)) : Data(false)},
      {"cases", cases},
      {"machine", table_data(machine_table(record))},
      {"table", partial_of(embedded::table_mustache)},
      {"chart", partial_of(embedded::chart_mustache)},
      {"ranks", partial_of(embedded::ranking_mustache)}};
  return printable(
      kainjow::mustache::mustache(std::string(embedded::report_mustache)).render(page));
}

}  // namespace slimelab::host
