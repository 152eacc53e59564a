#include "report/html.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kainjow/mustache.hpp>
#include <set>

#include "base/numbers.hpp"
#include "embedded/report.mustache.hpp"
#include "report/charts.hpp"
#include "report/chunk_map.hpp"
#include "report/hit_table.hpp"
#include "report/remarks.hpp"
#include "report/speed.hpp"

namespace slimelab::host {
namespace {

// The template escapes every {{value}}. Only pictures, which escape their own text, go in raw.
using Data = kainjow::mustache::data;
using List = kainjow::mustache::list;
using Object = kainjow::mustache::object;

constexpr size_t kMapsInCase = 3;
constexpr size_t kCasesWithMaps = 6;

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

Data speed_chart(const CaseRecord& case_record) {
  std::vector<double> rates;
  for (const ScannerResult& result : case_record.results) {
    if (has_speed(result) && result.anchors > 0) rates.push_back(anchors_per_second(result));
  }
  if (rates.empty()) return {false};
  const LogScale scale(rates);
  const auto percent = [&](double rate) {
    return fmt::format("{:.2f}", 100 * scale.position(rate));
  };
  List bars;
  for (const ScannerResult& result : case_record.results) {
    if (!has_speed(result) || result.anchors <= 0) continue;
    const Timing time = own_timing(result);
    bars.emplace_back(Object{{"name", scanner_text(result) + " on " + device_text(result)},
                             {"rate", rate_text(anchors_per_second(result))},
                             {"gpu", Data(result.device_used() == kCuda)},
                             {"median", percent(result.anchors / time.median)},
                             {"slowest", percent(result.anchors / time.most)},
                             {"fastest", percent(result.anchors / time.least)}});
  }
  List ticks;
  for (const double tick : scale.ticks(5)) {
    ticks.emplace_back(Object{{"at", percent(tick)},
                              {"text", replaced(replaced(rate_text(tick), ".00", ""), ".0", "")}});
  }
  return Object{{"bars", bars}, {"ticks", ticks}};
}

Data case_data(const Question& question, const Record& record, size_t index, bool with_maps) {
  const CaseRecord& case_record = record.cases[index];
  List problems;
  List maps;
  for (const ScannerResult& result : case_record.results) {
    if (result.status == Status::kOk) continue;
    const std::string who = result.label + " on " + result.device_used();
    problems.emplace_back(
        Object{{"text", fmt::format("{}: {}: {}", who, status_text(result.status), result.message)},
               {"fault", Data(result.is_at_fault())}});
    if (result.difference.missing.empty() && result.difference.extra.empty()) continue;
    maps.emplace_back(Object{{"svg", difference_map(question, result).svg()},
                             {"caption", "Where " + who + " differs"}});
  }
  for (size_t i = 0; with_maps && i < std::min(case_record.first_hits.size(), kMapsInCase); ++i) {
    const Row& row = case_record.first_hits[i];
    if (!question.asks_about(row)) continue;
    const ChunkMap map = map_of(question, row);
    maps.emplace_back(Object{{"svg", picture_of(map).svg()}, {"caption", map.caption}});
    if (area(map.view) > 1500) break;  // one large map is enough
  }
  const std::string answer = !case_record.has_answer() ? "No answer."
                             : case_record.sample != 0
                                 ? counted(case_record.count, "hit") + " in the sampled parts."
                                 : count_text(question, case_record.count) + '.';
  return Object{
      {"heading", case_heading(case_record.name, case_record.title, index, record.cases.size())},
      {"answer", answer},
      {"table", case_record.results.empty() ? Data(false) : table_data(timing_table(case_record))},
      {"speed", speed_chart(case_record)},
      {"problems", problems},
      {"maps", maps}};
}

std::string verdict_text(const Record& record) {
  std::set<std::string> faulty;
  std::set<std::string> right;
  size_t unanswered = 0;
  for (const CaseRecord& case_record : record.cases) {
    unanswered += case_record.has_answer() ? 0 : 1;
    for (const ScannerResult& result : case_record.results) {
      const std::string who = result.label + " on " + result.device_used();
      if (result.is_at_fault()) faulty.insert(who);
      if (result.status == Status::kOk) right.insert(who);
    }
  }
  if (!faulty.empty()) return fmt::format("Failed or wrong: {}.", fmt::join(faulty, ", "));
  if (unanswered > 0) return counted(unanswered, "case") + " got no answer.";
  if (right.size() < 2)
    return "Every hit passed the plain reference. No second scanner confirms that none is missing.";
  const auto is_sampled = [](const CaseRecord& case_record) { return case_record.sample != 0; };
  return fmt::format("The scanners agree on every hit in every round{}.",
                     std::any_of(record.cases.begin(), record.cases.end(), is_sampled)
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
  for (const CaseRecord& case_record : record.cases) {
    for (const ScannerResult& result : case_record.results) {
      for (const PluginRecord& plugin : result.plugins) {
        if (!plugin.hardware.empty()) rows.insert({"GPU", plugin.hardware});
        rows.insert({plugin.file + " " + plugin.version, plugin.build + " " + plugin.hash});
      }
    }
  }
  table.rows.insert(table.rows.end(), rows.begin(), rows.end());
  return table;
}

}  // namespace

std::string report_page(const Experiment& experiment, const Record& record) {
  List cases;
  std::set<std::string> mapped;
  bool went_well = true;
  for (size_t index = 0; index < std::min(record.cases.size(), experiment.cases.size()); ++index) {
    const CaseRecord& case_record = record.cases[index];
    const bool with_maps = mapped.size() < kCasesWithMaps && case_record.count > 0 &&
                           mapped.insert(case_record.hits_digest).second;
    cases.push_back(case_data(experiment.cases[index].question, record, index, with_maps));
    went_well = went_well && case_record.went_well();
  }
  List charts;
  for (const LineChart& chart : sweep_charts(experiment, record)) {
    List key;
    for (size_t i = 0; i < chart.series.size(); ++i) {
      key.emplace_back(Object{{"name", chart.series[i].name},
                              {"colour", fmt::format("{:06x}", series_colour(i))}});
    }
    charts.emplace_back(
        Object{{"title", chart.title}, {"svg", chart.picture().svg()}, {"key", key}});
  }
  const Object page{{"name", record.name},
                    {"description", record.description},
                    {"started", record.started},
                    {"imported", record.imported},
                    {"verdict", verdict_text(record)},
                    {"went_well", Data(went_well)},
                    {"cases", cases},
                    {"has_charts", Data(!charts.empty())},
                    {"charts", charts},
                    {"machine", table_data(machine_table(record))}};
  return printable(
      kainjow::mustache::mustache(std::string(embedded::report_mustache)).render(page));
}

}  // namespace slimelab::host
