// What each command does with a Lab.
#include <iostream>
#include <sstream>

#include "base/context.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "experiment/commands.hpp"
#include "report/replay_report.hpp"

namespace slimelab::host {
namespace {

int show(const Result& result, const Context& context, ExitStatus status) {
  result.print(std::cout, output_style(), context);
  std::cout.flush();
  note(context, result.messages());
  return status;
}

/// Prints what a search has found, however it ends, and returns the exit status.
int search_and_print(auto search, const auto&... arguments) {
  const Context context = interruptible_context();
  const auto result = [&] {
    Lab lab("runs");  // its workers end before a slow reader can hold us up
    return (lab.*search)(arguments..., context);
  };
  try {
    return show(result(), context, kDone);
  } catch (const ScannerFailed& failure) {
    return show(failure.result(), context, kFailed);
  } catch (const WriteFailed& failure) {
    return show(failure.result(), context, kFailed);
  } catch (const Interrupted& interruption) {
    if (interruption.partial() == nullptr) throw;
    return show(*interruption.partial(), context, kInterrupted);
  }
}

int find_pattern(const Arguments& arguments) {
  return search_and_print(&Lab::find, arguments.flags);
}

int find_farm(const Arguments& arguments) {
  return search_and_print(&Lab::farm, arguments.flags);
}

int find_largest(const Arguments& arguments) {
  return search_and_print(&Lab::largest, arguments.words[0], arguments.flags);
}

int tell_of_blocks(const Arguments& arguments) {
  Lab().at(std::cout, arguments.flags, interruptible_context());
  return kDone;
}

int recover_seed(const Arguments& arguments) {
  Lab().recover(std::cout, arguments.flags, interruptible_context(), output_style());
  return kDone;
}

int run_experiment(const Arguments& arguments) {
  if (arguments.words.empty() ? arguments.flags.empty() : arguments.words[0].empty()) {
    throw BadInput(
        "run needs an experiment file, as in: slimelab run experiments/fft-vs-direct.yaml");
  }
  const std::string file = arguments.words.empty() ? "" : arguments.words[0];
  return search_and_print(&Lab::run, file, arguments.flags);
}

int resume_run(const Arguments& arguments) {
  return search_and_print(&Lab::resume, arguments.words[0], arguments.flags);
}

int draw_map(const Arguments& arguments) {
  const Map map = Lab().map(arguments.flags, terminal_context(), output_style());
  if (!arguments.has("out")) std::cout << map.draw(map.format);
  return kDone;
}

int archive_run(const Arguments& arguments) {
  const fs::path entry = Lab().archive(arguments.words[0], arguments.flags, terminal_context());
  std::cout << entry.string() << std::endl;
  print_note("Write your conclusion into " + (entry / "README.md").string() + '.');
  return kDone;
}

/// As from archive/*, which may list a README too.
std::vector<std::string> folders_among(std::vector<std::string> words) {
  if (words.size() > 1)
    std::erase_if(words, [](const std::string& word) { return fs::is_regular_file(word); });
  return words;
}

int draw_reports(const Arguments& arguments) {
  for (const std::string& folder : folders_among(arguments.words))
    std::cout << Lab().report(folder).string() << '\n';
  return kDone;
}

int replay_runs(const Arguments& arguments) {
  const std::vector<std::string> folders = folders_among(arguments.words);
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

int check_scanner(const Arguments& arguments) {
  return Lab().check(arguments.words[0], std::cout, arguments.flags, terminal_context()) ? kDone
                                                                                         : kFailed;
}

}  // namespace

const Handler& handler_of(const Command& command) {
  static constexpr Handler kHandlers[] = {
      {"find", find_pattern, "slimelab find --seed 413563856 --pattern 3x3 --world --nearest 3",
       "seed save edition pattern center-block radius-blocks world nearest export"},
      {"farm", find_farm,
       "slimelab farm --seed Glacier --center-block 1200,-300 --radius-blocks 5000",
       "seed save game-version edition center-block radius-blocks world best frontier export"},
      {"largest", find_largest, "slimelab largest group --seed Glacier --radius-blocks 20000",
       "seed save edition center-block radius-blocks world best min-side"},
      {"at", tell_of_blocks,
       "slimelab at --seed Glacier --game-version 1.21.4 --block 100,-58,200"},
      {"map", draw_map, "slimelab map --seed 0 --center-block 0,0 --out spawn.png",
       "seed save center-block radius-blocks out"},
      {"recover", recover_seed, "slimelab recover --chunks seen.txt", "chunks mismatches"},
      {"run", run_experiment, "slimelab run experiments/fft-vs-direct.yaml --repeats 3",
       "scanner device repeats case dry-run out"},
      {"resume", resume_run, "slimelab resume runs/2026-10-07-find --threads 4"},
      {"archive", archive_run, "slimelab archive runs/2026-10-07-fft-vs-direct"},
      {"replay", replay_runs, "slimelab replay archive/* --budget 10"},
      {"report", draw_reports, "slimelab report archive/*"},
      {"compare", compare_runs, "slimelab compare runs/old runs/new --fail-if-slower 5%"},
      {"plugins", show_plugins, "slimelab plugins --plugin-dir my-scanner/build"},
      {"new-plugin", write_new_plugin, "slimelab new-plugin my-scanner --cuda"},
      {"check", check_scanner, "slimelab check my-scanner/build/my-scanner-cpu.so"},
      {"completion", print_completion, "source <(slimelab completion bash)"}};
  return *std::ranges::find(kHandlers, std::string_view(command.name), &Handler::name);
}

}  // namespace slimelab::host
