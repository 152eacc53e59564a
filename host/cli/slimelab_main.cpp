#include <algorithm>
#include <iostream>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "os/system.hpp"
#include "os/terminal.hpp"

namespace slimelab::host {
namespace {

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
  } else if (first == "--prefix") {
    std::cout << installation_root().string() << '\n';
  } else if (first == "--man") {
    std::cout << man_page();
  } else if (first == "help" || asks_for_help(first)) {
    std::cout << (arguments.size() > 1 ? help_text(command_called(arguments[1])) : overview());
  } else if (std::ranges::any_of(arguments, asks_for_help)) {
    std::cout << help_text(command_called(first));
  } else {
    const Command& command = command_called(first);
    return handler_of(command).run(
        parse_arguments(command, {arguments.begin() + 1, arguments.end()}));
  }
  return kDone;
}

}  // namespace
}  // namespace slimelab::host

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace slimelab;
  using namespace slimelab::host;
  keep_freed_memory();
  set_usual_signals();
  try {
    const int status = dispatch({argv + 1, argv + argc});
    if (!std::cout.flush()) throw std::runtime_error("cannot write the results to standard output");
    return status;
  } catch (const Interrupted&) {
    print_note("Interrupted.");
    return kInterrupted;
  } catch (const BadInput& error) {
    print_note(error.message());
    return kBadInput;
  } catch (const std::exception& error) {
    print_note(error_note(error.what()));
    return kFailed;
  }
}
