#include "report/results.hpp"

#include <fmt/format.h>

#include <iostream>
#include <set>

#include "base/numbers.hpp"
#include "record/hits_csv.hpp"
#include "report/chunk_map.hpp"
#include "report/hit_table.hpp"
#include "report/speed.hpp"

namespace slimelab::host {
namespace {

constexpr uint64_t kMostPartialRows = 100'000;  // so that Ctrl-C is answered at once
constexpr uint64_t kMostRowsOnTerminal = 50;
constexpr uint64_t kMostRowsOfExperiment = 5;

uint64_t row_limit(const CaseOutcome& outcome) {
  return outcome.is_partial ? kMostPartialRows : UINT64_MAX;
}

/// "3 hits.", marked if that is not the whole answer.
std::string summary(const Question& question, const CaseOutcome& outcome) {
  if (!outcome.answer) return "No answer.";
  const uint64_t count = outcome.answer->count();
  if (outcome.is_partial) return fmt::format("Partial result: {} so far.", counted(count, "hit"));
  const std::vector<ScannerResult>& results = outcome.record.results;
  const auto first = std::find_if(results.begin(), results.end(),
                                  [](const ScannerResult& r) { return r.status == Status::kOk; });
  if (first != results.end() && first->is_projected()) {
    if (count == 0) return "Projection: the sample has no hit, though the whole may have some.";
    return fmt::format("Projection: {} in the sample, and so about {} in all.",
                       counted(count, "hit"),
                       roughly(1.0 * count * first->parts / first->parts_run));
  }
  if (results.size() != 1 || first == results.end() || first->plugins.empty()) {
    return count_text(question, count) + '.';
  }
  return fmt::format("{}. Searched by {} on {} in {}.", count_text(question, count),
                     first->plugins.back().name, device_text(*first),
                     duration_text(timing(*first, &Sample::total_seconds).median));
}

bool was_timed(const Case& this_case, const CaseOutcome& outcome) {
  return outcome.record.results.size() > 1 || this_case.repeats > 1 || this_case.sample != 0;
}

std::vector<std::string> footnotes(const Experiment& experiment) {
  const auto any = [&](auto test) {
    return std::any_of(experiment.cases.begin(), experiment.cases.end(),
                       [&](const Case& this_case) { return test(this_case.question); });
  };
  std::vector<std::string> notes = {"The answers are for Minecraft Java Edition."};
  if (any([](const Question& q) { return q.farm() != nullptr; })) {
    notes.emplace_back(
        "Biomes are not checked: mushroom fields and the deep dark spawn no slimes.");
  }
  if (any([](const Question& q) { return q.seeds.size() > uint64_t{1} << 32; })) {
    notes.emplace_back(
        "Each 48-bit seed stands for 65,536 world seeds with the same slime chunks: "
        "add any multiple of 2^48.");
    notes.emplace_back(
        "Seeds come in large families, so one place can have far more or fewer than chance "
        "predicts.");
  }
  return notes;
}

void print_tables(const Results& results) {
  const bool is_experiment = results.record.inputs.command == "run";
  for (size_t index = 0; index < results.outcomes.size(); ++index) {
    const Case& this_case = results.experiment.cases[index];
    const CaseOutcome& outcome = results.outcomes[index];
    std::cout << case_heading(this_case.name, outcome.record.title, index,
                              results.experiment.cases.size())
              << "\n\n";
    if (!outcome.is_partial && (is_experiment || was_timed(this_case, outcome))) {
      timing_table(outcome.record).print(std::cout);
      std::cout << '\n';
    }
    if (outcome.answer && outcome.answer->count() > 0 && !this_case.question.count_only()) {
      const bool is_cut = output_is_terminal() && this_case.question.keep() == 0;
      print_hit_table(std::cout, this_case.question, *outcome.answer,
                      is_experiment && was_timed(this_case, outcome) ? kMostRowsOfExperiment
                      : is_cut                                       ? kMostRowsOnTerminal
                                                                     : row_limit(outcome));
      std::cout << '\n';
      if (this_case.question.farm() && !is_experiment && output_is_terminal()) {
        std::cout << terminal_map(map_of(this_case.question, outcome.answer->first(1)[0]),
                                  output_has_colour())
                  << '\n';
      }
    }
    std::cout << summary(this_case.question, outcome) << "\n\n";
  }
  for (const std::string& line : footnotes(results.experiment)) std::cout << line << '\n';
}

void print_csv(const Results& results) {
  const auto& cases = results.experiment.cases;
  if (!std::all_of(cases.begin(), cases.end(),
                   [](auto& this_case) { return this_case.question.count_only(); })) {
    return write_all_hits(std::cout, results);
  }
  std::cout << "count,case\n";
  for (size_t index = 0; index < results.outcomes.size(); ++index) {
    const auto& answer = results.outcomes[index].answer;
    if (answer) std::cout << answer->count() << ',' << index + 1 << '\n';
  }
}

void print_json(const Results& results) {
  uint64_t count = 0;
  for (const CaseOutcome& outcome : results.outcomes) {
    count += outcome.answer ? outcome.answer->count() : 0;
  }
  std::cout << fmt::format("{{\"partial\":{},\"count\":{},\"hits\":[", results.is_partial(), count);
  const char* separator = "\n";
  for (size_t index = 0; index < results.outcomes.size(); ++index) {
    const CaseOutcome& outcome = results.outcomes[index];
    if (!outcome.answer) continue;
    const auto names = results.experiment.cases[index].question.stencil_names();
    auto reader = outcome.answer->read();
    std::optional<Row> row;
    for (uint64_t left = row_limit(outcome); left > 0 && (row = reader.next()); --left) {
      Json hit = *row;
      hit["case"] = index + 1;
      hit["stencil_name"] = names[row->stencil];
      std::cout << std::exchange(separator, ",\n") << json_text(hit);
    }
  }
  std::cout << "\n],\"record\":" << json_text(json_of(results.record)) << "}\n";
}

}  // namespace

std::string case_heading(const std::string& name, const std::string& title, size_t index,
                         size_t cases) {
  const std::string number = cases > 1 ? fmt::format("Case {} of {}", index + 1, cases) : "Search";
  return printable(fmt::format("{}{}: {}", number, name.empty() ? "" : ", " + name, title));
}

void write_all_hits(std::ostream& out, const Results& results) {
  out << kHitsHeader << '\n';
  for (size_t index = 0; index < results.outcomes.size(); ++index) {
    const CaseOutcome& outcome = results.outcomes[index];
    if (!outcome.answer) continue;
    write_hits(out, index + 1, results.experiment.cases[index].question, rows_of(*outcome.answer),
               row_limit(outcome));
  }
}

void print_results(const Results& results, const std::string& format) {
  if (format == "table") return print_tables(results);
  (format == "csv" ? print_csv : print_json)(results);
  std::cout.flush();
  for (size_t index = 0; index < results.outcomes.size(); ++index) {
    const Case& this_case = results.experiment.cases[index];
    note(case_heading(this_case.name, this_case.question.text(), index,
                      results.experiment.cases.size()));
    note(summary(this_case.question, results.outcomes[index]));
  }
  for (const std::string& line : footnotes(results.experiment)) note(line);
}

void note_problems(const Record& record) {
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
      if (result.status == Status::kSkipped) line = fmt::format("Skipped on {}: ", result.device);
      if (!line.empty() && said.insert(line += result.message).second) note(line);
    }
  }
}

void print_estimates(const Experiment& experiment, const Benchmark& benchmark,
                     const std::string& format) {
  Json list = Json::array();
  if (format == "csv") std::cout << "case,title,scanner,device,status,chosen,parts,seconds\n";
  for (size_t index = 0; index < experiment.cases.size(); ++index) {
    const Case& this_case = experiment.cases[index];
    const std::string title = this_case.question.text();
    Table table{{{"scanner"}, {"on"}, {"parts", true}, {"a round", true}, {"remarks"}}};
    for (const auto& [result, chosen, parts, seconds] : benchmark.estimates(index)) {
      const bool runs = result.status == Status::kOk;
      const std::string status = status_text(result.status);
      table.rows.push_back({result.label, result.device, runs ? grouped(parts) : "",
                            runs ? duration_text(seconds) : "",
                            runs ? chosen : status + ": " + result.message});
      list.push_back({{"case", index + 1},
                      {"title", title},
                      {"scanner", result.label},
                      {"device", result.device},
                      {"status", status},
                      {"chosen", chosen},
                      {"parts", parts},
                      {"seconds", seconds}});
      if (format != "csv") continue;
      std::cout << fmt::format("{},{},{},{},{},{},{},{}\n", index + 1, csv_cell(title),
                               csv_cell(result.label), result.device, status, csv_cell(chosen),
                               parts, seconds);
    }
    if (format != "table") continue;
    std::cout << case_heading(this_case.name, title, index, experiment.cases.size())
              << fmt::format("\n{} anchors, {}\n\n", roughly(this_case.question.anchors()),
                             counted(this_case.warmup + this_case.repeats, "round"));
    table.print(std::cout);
    std::cout << '\n';
  }
  if (format == "json") std::cout << json_text(list, 1) << '\n';
  if (format != "table") return;
  std::cout << fmt::format("Nothing was run. It would take about {}.\n",
                           duration_text(benchmark.seconds()));
}

}  // namespace slimelab::host
