#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "os/system.hpp"

namespace slimelab::host {
namespace {

std::string overview() {
  std::string text = "slimelab finds slime chunks in Minecraft worlds.\n\n";
  for (const Command& command : all_commands()) {
    text += fmt::format("  {:<11} {}\n  {:<11}   {}\n", command.name, command.summary, "",
                        command.example);
  }
  return text +
         "\nslimelab COMMAND --help lists a command's flags, and slimelab --version the version.\n";
}

const Command& command_called(const std::string& typed) {
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    if (lower(typed) == command.name) return command;
    names.emplace_back(command.name);
  }
  throw BadInput(
      fmt::format("there is no command {}; {}", in_quotes(typed), suggestion(typed, names)));
}

bool asks_for_help(const std::string& argument) {
  return argument == "--help" || argument == "-h";
}

int dispatch(const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    std::cerr << overview();
    return kBadInput;
  }
  const std::string& first = arguments[0];
  if (first == "--version") {
    std::cout << "slimelab " SLIMELAB_VERSION "\n";
  } else if (first == "help" || asks_for_help(first)) {
    std::cout << (arguments.size() > 1 ? help_text(command_called(arguments[1])) : overview());
  } else if (std::any_of(arguments.begin(), arguments.end(), asks_for_help)) {
    std::cout << help_text(command_called(first));
  } else {
    const Command& command = command_called(first);
    return command.run(parse_arguments(command, {arguments.begin() + 1, arguments.end()}));
  }
  return kDone;
}

}  // namespace
}  // namespace slimelab::host

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace slimelab;
  using namespace slimelab::host;
  keep_freed_memory();
  std::signal(SIGPIPE, SIG_DFL);  // `| head` ends the program quietly
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is an error like a full disk
  std::signal(SIGCHLD, SIG_DFL);  // so that a worker's end can be told
  try {
    const int status = dispatch({argv + 1, argv + argc});
    if (!std::cout.flush()) throw std::runtime_error("cannot write the results to standard output");
    return status;
  } catch (const Interrupted&) {
    print_note("Interrupted.");
    return kInterrupted;
  } catch (const BadInput& error) {
    print_note(std::string("error: ") + error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    print_note(std::string("error: ") + error.what());
    return kFailed;
  }
}
