#include "report/results.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/numbers.hpp"
#include "draw/chunk_map.hpp"
#include "draw/table.hpp"
#include "present/answer_text.hpp"
#include "present/json_output.hpp"
#include "record/csv_files.hpp"
#include "report/counts.hpp"
#include "report/finding.hpp"
#include "report/races.hpp"
#include "report/score_races.hpp"

namespace slimelab::host {
namespace {

constexpr uint64_t kMostRowsOnTerminal = 50;
constexpr size_t kMostCountsOnTerminal = 100;
constexpr uint64_t kMostRowsOfExperiment = 5;

std::string heading(const Results& results, size_t index) {
  const CaseRecord& record = results.record.cases[index];
  return case_heading(record.name, record.title, index, results.experiment.cases.size());
}

/// What a player should know beside the rows.
std::vector<std::string> asides(const Question& question, const CaseResult& outcome,
                                const Context& context) {
  std::vector<std::string> lines;
  if (const auto line = score_at_center(question)) lines.push_back(*line);
  if (!outcome.answer || question.count_only() || outcome.was_interrupted()) return lines;
  if (const auto best = outcome.answer->best()) {
    if (const auto line = sisters_line(question, *best, context)) lines.push_back(*line);
  }
  return lines;
}

void print_case(std::ostream& out, const Results& results, size_t index, PrintStyle style,
                const Context& context) {
  const Case& this_case = results.experiment.cases[index];
  const Question& question = this_case.question;
  const CaseResult& outcome = results.cases[index];
  const CaseRecord& record = results.record.cases[index];
  const bool is_experiment = results.record.inputs.command == "run";
  const bool was_timed =
      outcome.results.size() > 1 || this_case.repeats > 1 || this_case.sample != 0;

  out << heading(results, index) << "\n\n";
  if (!outcome.was_interrupted() && (is_experiment || was_timed)) {
    for (const Table& table :
         {score_table(results.record, record), timing_table(record), time_use_table(record)}) {
      if (table.rows.empty()) continue;
      table.print(out);
      out << '\n';
    }
  }
  if (!record.counts.empty()) {
    count_table(question, record.counts, style.terminal ? kMostCountsOnTerminal : SIZE_MAX)
        .print(out);
    out << '\n';
  }
  const std::string finding = outcome.was_interrupted() ? "" : spelt(race_finding(record), context);
  if (outcome.answer && outcome.answer->count() > 0 && !question.count_only() && finding.empty()) {
    RowList rows = results.printed_rows(index);
    if (style.terminal && (question.keep() == 0 || question.per_seed))
      rows.end = kMostRowsOnTerminal;
    if (is_experiment && was_timed) rows.end = kMostRowsOfExperiment;
    print_hit_table(out, question, rows, !results.experiment.controls.exports.empty(), context);
    out << '\n';
    if (!is_experiment && (question.shape() || (question.farm() && style.terminal))) {
      out << terminal_map(map_of(question, outcome.answer->best().value()), style.colour) << '\n';
    }
  }
  for (const std::string& line : asides(question, outcome, context)) out << line << '\n';
  out << summary(question, outcome) << (finding.empty() ? "" : "\n" + finding);
  if (const std::string line = score_finding(record); !line.empty()) out << '\n' << line;
  out << "\n\n";
}

void print_csv(std::ostream& out, const Results& results, const Context& context) {
  if (results.experiment.count_by() != CountBy::kNothing)
    return write_counts(out, results.experiment, results.record);
  const auto counts = [](const Case& this_case) { return this_case.question.count_only(); };
  if (!std::ranges::all_of(results.experiment.cases, counts))
    return write_all_hits(out, results, context);
  out << "count,case\n";
  for (size_t index = 0; index < results.cases.size(); ++index) {
    if (const auto& answer = results.cases[index].answer)
      out << fmt::format("{},{}\n", answer->count(), index + 1);
  }
}

/// Each row starts with a comma.
RowFormat json_format(size_t case_number, const Question& question) {
  if (question.shape()) {
    return [case_number](std::span<const Row> rows, fmt::memory_buffer& text) {
      for (const Row& row : rows) {
        fmt::format_to(
            fmt::appender(text),
            ",\n"
            R"({{"block_x":{},"block_z":{},"case":{},"height":{},"score":{},"seed":"{}",)"
            R"("width":{},"x":{},"z":{}}})",
            row.block_x(), row.block_z(), case_number, row.height(), row.score, row.seed,
            row.width(), row.x, row.z);
      }
    };
  }
  std::vector<std::string> names = question.stencil_names();
  for (std::string& name : names) name = output_text(name);
  return [names, case_number](std::span<const Row> rows, fmt::memory_buffer& text) {
    for (const Row& row : rows) {
      fmt::format_to(fmt::appender(text),
                     ",\n"
                     R"({{"block_x":{},"block_z":{},"case":{},"score":{},"seed":"{}",)"
                     R"("stencil":{},"stencil_name":{},"x":{},"z":{}}})",
                     row.block_x(), row.block_z(), case_number, row.score, row.seed, row.stencil,
                     names[row.stencil], row.x, row.z);
    }
  };
}

void print_json_counts(std::ostream& out, const Results& results) {
  const CountBy by = results.experiment.count_by();
  const char* quote = by == CountBy::kSeed ? "\"" : "";
  const char* separator = "\n";
  out << R"("counts":[)";
  for (size_t index = 0; index < results.record.cases.size(); ++index) {
    for (const auto& [key, count, expected] : results.record.cases[index].counts) {
      out << fmt::format(R"({0}{{"{1}":{2}{3}{2},"count":{4},"expected":{5},"case":{6}}})",
                         std::exchange(separator, ",\n"), count_by_text(by), quote, key, count,
                         expected, index + 1);
    }
  }
  out << "\n],";
}

void print_json(std::ostream& out, const Results& results, const Context& context) {
  out << fmt::format(R"({{"partial":{},"complete":{},"covered":{},"count":{},"hits":[)",
                     results.was_stopped(), results.record.is_complete(), results.covered(),
                     results.count());
  bool is_first = true;
  for (size_t index = 0; index < results.cases.size(); ++index) {
    if (!results.cases[index].answer) continue;
    const RowFormat format = json_format(index + 1, results.question(index));
    RowList rows = results.printed_rows(index);
    if (const auto first = rows.answer.first(1); is_first && !first.empty()) {
      fmt::memory_buffer text;
      format(first, text);
      out << to_string(text).substr(1);
      is_first = false;
      rows.first = 1;
    }
    write_rows(out, rows, format, context);
  }
  out << "\n],";
  if (results.experiment.count_by() != CountBy::kNothing) print_json_counts(out, results);
  out << "\"record\":" << record_text(results.record, false) << "}\n";
}

void print_estimate_tables(std::ostream& out, const Experiment& experiment,
                           const Estimates& estimates, PrintStyle style, const Context& context) {
  double all_seconds = total_seconds(experiment, estimates);
  for (size_t index = 0; index < estimates.size(); ++index) {
    const Case& this_case = experiment.cases[index];
    if (!style.terminal && estimates[index].size() == 1 && this_case.repeats == 1 &&
        this_case.sample == 0)
      all_seconds +=
          writing_cost(this_case.question, "table").seconds(this_case.resources.threads, Pace());
    Table table{{"scanner", "on", numbers("parts"), numbers("a round"), "remarks"}};
    for (const auto& [result, chosen, parts, seconds] : estimates[index]) {
      const bool runs = result.status == Status::kOk;
      table.rows.push_back({result.label, result.device, runs ? grouped(parts) : "",
                            runs ? duration_text(seconds) : "",
                            runs ? chosen
                                 : fmt::format("{}: {}", status_text(result.status),
                                               spelt(result.message, context))});
    }
    out << case_heading(this_case.name, this_case.question.text(), index, estimates.size())
        << fmt::format("\n{} anchors, {}\n\n", roughly(this_case.question.anchors()),
                       counted(this_case.warmup + this_case.repeats, "round"));
    table.print(out);
    out << '\n';
  }
  out << fmt::format("Nothing was run. It would take about {}.\n", duration_text(all_seconds));
}

}  // namespace

uint64_t Results::count() const {
  uint64_t sum = 0;
  for (const CaseResult& outcome : cases) sum += outcome.answer ? outcome.answer->count() : 0;
  return sum;
}

bool Results::was_stopped() const {
  return std::ranges::any_of(cases,
                             [](const CaseResult& one) { return one.coverage.was_stopped(); });
}

double Results::covered() const {
  double sum = 0;
  for (const CaseResult& outcome : cases) sum += outcome.answer ? outcome.coverage.share : 0;
  return cases.empty() ? 0 : sum / static_cast<double>(experiment.cases.size());
}

uint64_t Results::listed() const {
  uint64_t sum = 0;
  for (size_t index = 0; index < cases.size(); ++index) {
    if (cases[index].answer && !question(index).count_only()) sum += cases[index].answer->count();
  }
  return sum;
}

RowList Results::printed_rows(size_t index) const {
  return {.answer = *cases[index].answer,
          .threads = experiment.cases[index].resources.threads,
          .end = cases[index].was_interrupted() ? kMostPartialRows : UINT64_MAX};
}

void write_all_hits(std::ostream& out, const Results& results, const Context& context) {
  const auto write = [&, is_first = true](std::string_view text) mutable {
    if (!std::exchange(is_first, false)) check_interrupt(context);
    return !(out << text).fail();
  };
  if (const auto& file = results.hits_file;
      file && copy_unless_changed(file->first, file->second, write))
    return;
  out << hits_header(results.experiment) << '\n';
  for (size_t index = 0; index < results.cases.size(); ++index) {
    if (!results.cases[index].answer) continue;
    write_rows(out, results.printed_rows(index), csv_format(results.experiment, index), context);
  }
}

void print_results(std::ostream& out, const Results& results, PrintStyle style,
                   const Context& context) {
  const std::string& format = results.experiment.controls.format;
  if (format == "table") {
    for (size_t index = 0; index < results.cases.size(); ++index)
      print_case(out, results, index, style, context);
    if (const std::string wins = score_finding(results.record); !wins.empty())
      out << wins << "\n\n";
    for (const std::string& line : footnotes(results.experiment)) out << line << '\n';
    return;
  }
  (format == "csv" ? print_csv : print_json)(out, results, context);
  out.flush();
  for (size_t index = 0; index < results.cases.size(); ++index) {
    note(context, heading(results, index));
    for (const std::string& line : asides(results.question(index), results.cases[index], context))
      note(context, line);
    note(context, summary(results.question(index), results.cases[index]));
    const CaseRecord& record = results.record.cases[index];
    for (const std::string& line : {race_finding(record), score_finding(record)}) {
      if (!line.empty() && !results.cases[index].was_interrupted()) note(context, line);
    }
  }
  for (const std::string& line : footnotes(results.experiment)) note(context, line);
}

std::vector<Report::Fields> print_estimates(std::ostream& out, const Experiment& experiment,
                                            const Estimates& estimates, const std::string& format,
                                            PrintStyle style, const Context& context) {
  if (format == "table" || format == "markdown")
    print_estimate_tables(out, experiment, estimates, style, context);
  OutputJson list = OutputJson::array();
  for (size_t index = 0; index < estimates.size(); ++index) {
    const std::string title = experiment.cases[index].question.text();
    for (const auto& [result, chosen, parts, seconds] : estimates[index]) {
      list.push_back({{"case", index + 1},
                      {"title", title},
                      {"scanner", result.label},
                      {"device", result.device},
                      {"status", status_text(result.status)},
                      {"chosen", chosen},
                      {"parts", parts},
                      {"seconds", seconds}});
    }
  }
  return print_rows(out, list, format, "case,title,scanner,device,status,chosen,parts,seconds\n");
}

}  // namespace slimelab::host
