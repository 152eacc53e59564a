#include "api/command_keys.hpp"
#include "record/folder.hpp"
#include "report/league.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

using namespace host;

bool Lab::compare(const std::vector<fs::path>& folders, std::ostream& out, const Settings& settings,
                  const Context& context) {
  const Value given = checked_settings(settings, compare_keys());
  const Value* format = given.find("format");
  const std::string form = format ? format->choice({"table", "markdown", "csv", "json"}) : "table";
  std::vector<NamedRecord> records;
  for (const fs::path& folder : folders) {
    if (folders.size() > 1 && is_regular_file(folder)) continue;  // archive/README.md
    records.push_back({weakly_canonical(folder).filename(), load_record(folder)});
  }
  return print_league(out, records, form, context);
}

}  // namespace slimelab
