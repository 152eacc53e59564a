// find, farm, largest, at, recover, run and resume.
#include <iostream>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "experiment/commands.hpp"

namespace slimelab::host {
namespace {

int show(const Result& result, const Context& context, ExitStatus status) {
  result.print(std::cout, output_style(), context);
  std::cout.flush();
  for (const std::string& line : result.remarks()) print_note(line);
  return status;
}

/// Prints what a search has found, however it ends, and returns the exit status.
int search_and_print(const std::function<Result(Lab&, const Context&)>& search) {
  const Context context = interruptible_context();
  const auto result = [&] {
    Lab lab("runs");  // its workers end before a slow reader can hold us up
    return search(lab, context);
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
  return search_and_print(
      [&](Lab& lab, const Context& context) { return lab.find(arguments.flags, context); });
}

int find_farm(const Arguments& arguments) {
  return search_and_print(
      [&](Lab& lab, const Context& context) { return lab.farm(arguments.flags, context); });
}

int find_largest(const Arguments& arguments) {
  return search_and_print([&](Lab& lab, const Context& context) {
    return lab.largest(arguments.words[0], arguments.flags, context);
  });
}

int run_experiment(const Arguments& arguments) {
  if (arguments.words.empty() ? arguments.flags.empty() : arguments.words[0].empty()) {
    throw BadInput(
        "run needs an experiment file, as in: slimelab run experiments/fft-vs-direct.yaml");
  }
  const std::string file = arguments.words.empty() ? "" : arguments.words[0];
  return search_and_print(
      [&](Lab& lab, const Context& context) { return lab.run(file, arguments.flags, context); });
}

int resume_run(const Arguments& arguments) {
  return search_and_print([&](Lab& lab, const Context& context) {
    return lab.resume(arguments.words[0], arguments.flags, context);
  });
}

int recover_seed(const Arguments& arguments) {
  Lab().recover(std::cout, arguments.flags, interruptible_context(), output_style());
  return kDone;
}

int tell_of_blocks(const Arguments& arguments) {
  Lab().at(std::cout, arguments.flags, interruptible_context());
  return kDone;
}

}  // namespace

Command find_command() {
  using enum Group;
  return {
      "find",
      "",
      "Find a pattern of slime chunks in a world, or the seeds that show it",
      "slimelab find --seed 413563856 --pattern 3x3 --world --nearest 3",
      keys_of({kSeeds, kGame, kRegion, kPattern, kMatching, kCounting, kScanners, kTiming, kRun},
              {"name"}),
      find_pattern};
}

Command farm_command() {
  using enum Group;
  return {"farm",
          "",
          "Find where to stand so that the most slime chunks, or the fewest, are in range",
          "slimelab farm --seed Glacier --center-block 1200,-300 --radius-blocks 5000",
          keys_of({kSeeds, kGame, kRegion, kFarm, kCounting, kScanners, kTiming, kRun}, {"name"}),
          find_farm};
}

Command largest_command() {
  using enum Group;
  return {"largest",
          "rectangle|group",
          "Find the largest solid rectangles of slime chunks, or the largest groups of joined ones",
          "slimelab largest group --seed Glacier --radius-blocks 20000",
          keys_of({kSeeds, kGame, kRegion, kScanners, kTiming, kRun}, {"name", "best", "min-side"}),
          find_largest};
}

Command at_command() {
  return {"at",
          "",
          "Tell whether a slime can spawn at a block, and if not, why and where instead",
          "slimelab at --seed Glacier --game-version 1.21.4 --block 100,-58,200",
          at_keys(),
          tell_of_blocks};
}

Command recover_command() {
  return {"recover",
          "",
          "Find a world's seed from its slime chunks, even if a few are wrong",
          "slimelab recover --chunks seen.txt",
          recover_keys(),
          recover_seed};
}

Command run_command() {
  using enum Group;
  return {"run",
          "[FILE]",
          "Run an experiment file and write a run folder; flags override its keys",
          "slimelab run experiments/fft-vs-direct.yaml --repeats 3",
          keys_of({kAbout, kSeeds, kGame, kRegion, kPattern, kMatching, kFarm, kShapes, kCounting,
                   kScanners, kTiming, kRun}),
          run_experiment};
}

Command resume_command() {
  return {"resume",
          "DIR",
          "Finish a run that was interrupted",
          "slimelab resume runs/2026-10-07-find --threads 4",
          resume_keys(),
          resume_run};
}

}  // namespace slimelab::host
