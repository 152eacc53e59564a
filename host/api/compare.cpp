#include <fmt/format.h>

#include "base/numbers.hpp"
#include "experiment/commands.hpp"
#include "record/folder.hpp"
#include "report/gate_report.hpp"
#include "slimelab/lab.hpp"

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
    value.fail(fmt::format("{} takes a percentage with its sign, such as 5%, not {}", value.key,
                           in_quotes(value.text())));
  }
  return 1 + *percent / 100;
}

}  // namespace

bool Lab::compare(const std::vector<fs::path>& folders, std::ostream& out, const Settings& settings,
                  const Context& context) {
  const Value given = checked_settings(settings, compare_keys());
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
  const bool all_agree = print_league(out, records, format, context);
  return gate.print(out, format, all_agree, context);
}

}  // namespace slimelab
