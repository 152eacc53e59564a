#include "report/estimates.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/numbers.hpp"
#include "benchmark/host_cost.hpp"
#include "draw/table.hpp"
#include "present/hits_csv.hpp"
#include "present/json_output.hpp"
#include "present/remarks.hpp"

namespace slimelab::host {
namespace {

void print_estimate_tables(std::ostream& out, const Experiment& experiment,
                           const Estimates& estimates, PrintStyle style, const Context& context) {
  double all_seconds = total_seconds(experiment, estimates);
  for (size_t index = 0; index < estimates.size(); ++index) {
    const Case& this_case = experiment.cases[index];
    if (!style.terminal && estimates[index].size() == 1 && this_case.repeats == 1 &&
        this_case.sample == 0)
      all_seconds +=
          writing_cost(this_case.question, "table").seconds(this_case.resources.threads, Pace());
    Table table{{{"scanner"}, {"on"}, {"parts", true}, {"a round", true}, {"remarks"}}};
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

void print_estimate_csv(std::ostream& out, const Experiment& experiment,
                        const Estimates& estimates) {
  out << "case,title,scanner,device,status,chosen,parts,seconds\n";
  for (size_t index = 0; index < estimates.size(); ++index) {
    const std::string title = csv_cell(experiment.cases[index].question.text());
    for (const auto& [result, chosen, parts, seconds] : estimates[index]) {
      out << fmt::format("{},{},{},{},{},{},{},{}\n", index + 1, title, csv_cell(result.label),
                         result.device, status_text(result.status), csv_cell(chosen), parts,
                         seconds);
    }
  }
}

void print_estimate_json(std::ostream& out, const Experiment& experiment,
                         const Estimates& estimates) {
  OutputJson list = OutputJson::array();
  for (size_t index = 0; index < estimates.size(); ++index) {
    const std::string title = experiment.cases[index].question.text();
    for (const auto& [result, chosen, parts, seconds] : estimates[index]) {
      list.push_back({{"case", index + 1},
                      {"chosen", chosen},
                      {"device", result.device},
                      {"parts", parts},
                      {"scanner", result.label},
                      {"seconds", seconds},
                      {"status", status_text(result.status)},
                      {"title", title}});
    }
  }
  out << output_text(list) << '\n';
}

}  // namespace

void print_estimates(std::ostream& out, const Experiment& experiment, const Estimates& estimates,
                     const std::string& format, PrintStyle style, const Context& context) {
  if (format == "table") print_estimate_tables(out, experiment, estimates, style, context);
  if (format == "csv") print_estimate_csv(out, experiment, estimates);
  if (format == "json") print_estimate_json(out, experiment, estimates);
}

}  // namespace slimelab::host
