#include <iostream>

#include "cli/command.hpp"
#include "record/folder.hpp"
#include "report/league.hpp"

namespace slimelab::host {
namespace {

int compare_runs(const Arguments& arguments) {
  const Value* flag = arguments.flags.find("format");
  const std::string format = flag ? flag->choice({"table", "markdown", "csv", "json"}) : "table";
  std::vector<NamedRecord> records;
  for (const fs::path folder : arguments.words) {
    if (arguments.words.size() > 1 && is_regular_file(folder)) continue;  // archive/README.md
    records.push_back({weakly_canonical(folder).filename(), load_record(folder)});
  }
  return print_league(std::cout, records, format) ? kDone : kFailed;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "DIR...",
          "Rank every scanner on every machine, for each case that runs have in common",
          "slimelab compare archive/* --format markdown",
          {{Group::kRun, "format", "table|markdown|csv|json", "the form of the table"}},
          compare_runs};
}

}  // namespace slimelab::host
