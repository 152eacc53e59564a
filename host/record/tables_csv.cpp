#include "record/tables_csv.hpp"

#include <fmt/format.h>

#include <ostream>
#include <set>

#include "base/numbers.hpp"
#include "os/files.hpp"
#include "present/hits_csv.hpp"
#include "record/folder.hpp"

namespace slimelab::host {
namespace {

std::set<std::string> option_names(const Record& record) {
  std::set<std::string> names;
  for (const CaseRecord& case_record : record.cases) {
    for (const ScannerResult& result : case_record.results) {
      if (result.plugin() == nullptr) continue;
      for (const auto& [name, value] : result.plugin()->options) names.insert(name);
    }
  }
  return names;
}

void write_rounds(std::ostream& out, size_t case_number, const ScannerResult& result,
                  const std::set<std::string>& options) {
  const PluginRecord plugin = result.plugin() ? *result.plugin() : PluginRecord{};
  const std::string threads = result.axes.contains(kThreadsAxis) ? result.axes.at(kThreadsAxis)
                                                                 : std::to_string(plugin.lanes);
  std::string values;
  for (const std::string& name : options) {
    const std::string value = plugin.options.contains(name) ? plugin.options.at(name) : "";
    values += ',' + (value.starts_with('-') && try_number(value) ? value : csv_cell(value));
  }
  size_t round = 0;
  for (const Sample& sample : result.samples) {
    out << fmt::format("{},{},{},{},{},{},{:d},{},{},{},{},{:.0f}{}\n", case_number,
                       csv_cell(result.label),
                       csv_cell(plugin.name.empty() ? result.scanner : plugin.name),
                       csv_cell(result.device_used()), csv_cell(threads), ++round, sample.warmup,
                       sample.setup_seconds, sample.wall_seconds, sample.device_seconds,
                       sample.busy_seconds > 0 ? fmt::to_string(sample.cpu_seconds) : "",
                       result.anchors * sample.coverage.share, values);
  }
}

/// A wrong answer has no speed, so its rounds are left out.
void write_timings(std::ostream& out, const Record& record) {
  const std::set<std::string> options = option_names(record);
  out << "case,label,scanner,device,threads,round,warmup,setup_seconds,wall_seconds,device_seconds,"
         "cpu_seconds,anchors";
  for (const std::string& name : options) out << ',' << csv_cell("option_" + name);
  out << '\n';
  for (size_t index = 0; index < record.cases.size(); ++index) {
    for (const ScannerResult& result : record.cases[index].results) {
      if (result.status == Status::kOk) write_rounds(out, index + 1, result, options);
    }
  }
}

}  // namespace

void write_counts(std::ostream& out, const Experiment& experiment, const Record& record) {
  out << count_by_text(experiment.count_by()) << ",count,expected,case\n";
  for (size_t index = 0; index < record.cases.size(); ++index) {
    for (const auto& [key, count, expected] : record.cases[index].counts)
      out << fmt::format("{},{},{:.10g},{}\n", key, count, expected, index + 1);
  }
}

void store_tables(const fs::path& folder, const Experiment& experiment, const Record& record) {
  // An input is never written over.
  if (std::ranges::count(record.inputs.files, kTimingsFile, &StoredFile::path) == 0)
    write_file(folder / kTimingsFile, [&](std::ostream& out) { write_timings(out, record); });
  if (experiment.count_by() != CountBy::kNothing)
    write_file(folder / kCountsFile,
               [&](std::ostream& out) { write_counts(out, experiment, record); });
}

}  // namespace slimelab::host
