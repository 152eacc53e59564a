// find, farm, largest, at, map, recover, run and resume.
#include <iostream>

#include "base/context.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "experiment/commands.hpp"

namespace slimelab::host {
namespace {

int show(const Result& result, const Context& context, ExitStatus status) {
  result.print(std::cout, output_style(), context);
  std::cout.flush();
  note(context, result.messages());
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

}  // namespace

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
  return search_and_print(
      [&](Lab& lab, const Context& context) { return lab.run(file, arguments.flags, context); });
}

int resume_run(const Arguments& arguments) {
  return search_and_print([&](Lab& lab, const Context& context) {
    return lab.resume(arguments.words[0], arguments.flags, context);
  });
}

int draw_map(const Arguments& arguments) {
  const Map map = Lab().map(arguments.flags, terminal_context(), output_style());
  if (!arguments.has("out")) std::cout << map.draw(map.format);
  return kDone;
}

}  // namespace slimelab::host
