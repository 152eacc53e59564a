// archive, replay and compare.
#include <iostream>
#include <sstream>

#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "experiment/commands.hpp"
#include "report/replay_report.hpp"

namespace slimelab::host {

int archive_run(const Arguments& arguments) {
  const fs::path entry = Lab().archive(arguments.words[0], arguments.flags, terminal_context());
  std::cout << entry.string() << std::endl;
  print_note("Write your conclusion into " + (entry / "README.md").string() + '.');
  return kDone;
}

int replay_runs(const Arguments& arguments) {
  std::vector<std::string> folders = arguments.words;
  if (folders.size() > 1) {  // as from archive/*, which may list a README too
    std::erase_if(folders, [](const std::string& word) { return fs::is_regular_file(word); });
  }
  if (folders.size() != 1 && arguments.has("out"))
    throw BadInput("--out takes the replay of one folder");
  if (folders.empty()) throw BadInput("replay takes run folders, not files");
  const std::string format = table_format(checked_settings("replay", arguments.flags));
  const bool is_data = format == "csv" || format == "json";
  std::vector<std::string> texts;
  ExitStatus worst = kDone;
  for (const std::string& folder : folders) {
    if (!is_data && &folder != folders.data()) std::cout << '\n';
    std::ostringstream text;
    try {
      // Each has a Lab of its own, so that it starts as cold as the run that it repeats.
      if (!Lab().replay(folder, is_data ? text : std::cout, arguments.flags,
                        interruptible_context()))
        worst = std::max(worst, kFailed);
    } catch (const BadInput& error) {
      print_note(error.message());
      worst = kBadInput;
    }
    if (!text.view().empty()) texts.push_back(text.str());
  }
  if (is_data) std::cout << joined_replays(texts, format);
  return worst;
}

int compare_runs(const Arguments& arguments) {
  const std::vector<fs::path> folders(arguments.words.begin(), arguments.words.end());
  return Lab().compare(folders, std::cout, arguments.flags, terminal_context()) ? kDone : kFailed;
}

}  // namespace slimelab::host
