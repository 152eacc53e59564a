
#include "api/lab_state.hpp"
#include "base/numbers.hpp"
#include "experiment/commands.hpp"
#include "record/folder.hpp"
#include "report/comparison.hpp"
#include "report/gate.hpp"

namespace slimelab {

using namespace host;

namespace {

/// 1.05 for "5%".
double read_slowdown(const Value& value) {
  std::string text = trim(value.text());
  const bool has_sign = text.ends_with('%');
  if (has_sign) text.pop_back();
  const auto percent = try_number(text);
  if (!percent || *percent < 0 || (!has_sign && *percent > 0 && *percent < 2)) {
    value.refuse("{} takes a percentage with its sign, such as 5%, not {}", value.key,
                 in_quotes(value.text()));
  }
  return 1 + *percent / 100;
}

Report compare_runs(const std::vector<fs::path>& folders, std::ostream& out,
                    const Settings& settings, const Context& context) {
  const Value given = checked_settings("compare", settings);
  const std::string format = table_format(given);
  const Value* limit = given.find("fail-if-slower");
  const Value* baseline = given.find("baseline");
  if (limit && folders.size() != 2)
    limit->fail("a gate takes two runs: the old one, and then the new");
  if (baseline && !limit) baseline->fail("a baseline belongs to the gate that fail-if-slower sets");

  std::vector<NamedRecord> records;
  for (const fs::path& folder : folders) {
    if (!limit && folders.size() > 1 && is_regular_file(folder)) continue;  // archive/README.md
    records.push_back({weakly_canonical(folder).filename(), load_record(folder)});
  }
  if (!limit) return print_league(out, records, format, context);
  const GateReport gate(records[0].record, records[1].record, read_slowdown(*limit),
                        baseline ? baseline->text() : "");
  Report report = print_league(out, records, format, context);
  report.passed = gate.print(out, format, report.passed, context);
  return report;
}

}  // namespace

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all commands are a Lab's
Report Lab::compare(const std::vector<fs::path>& folders, const Settings& settings,
                    const Context& context) {
  return with_text(
      [&](std::ostream& out) { return compare_runs(folders, out, settings, context); });
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all commands are a Lab's
bool Lab::compare(const std::vector<fs::path>& folders, std::ostream& out, const Settings& settings,
                  const Context& context) {
  return compare_runs(folders, out, settings, context).passed;
}

}  // namespace slimelab
