// plugins and check.
#include <iostream>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "engine/engine.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "report/plugin_list.hpp"

namespace slimelab::host {
namespace {

int show_plugins(const Arguments& arguments) {
  const Controls controls = read_controls(value_of(arguments.flags), {});
  Engine engine(plugin_files(controls.plugin_dirs), false);
  print_plugins(std::cout, engine.catalog(), controls.format);
  if (engine.catalog().on(kCuda).empty()) {
    print_note("There are no CUDA plugins. With the CUDA Toolkit, ./dev build makes them.");
  }
  return kDone;
}

int check_scanner(const Arguments& arguments) {
  return Lab().check(arguments.words[0], std::cout, arguments.flags, terminal_context()) ? kDone
                                                                                         : kFailed;
}

}  // namespace

Command plugins_command() {
  return {"plugins",
          "",
          "List the scanners, their options, and whether they can run here",
          "slimelab plugins --plugin-dir my-scanner/build",
          keys_of({}, {"plugin-dir", "format"}),
          show_plugins};
}

Command check_command() {
  return {"check",
          "LIBRARY",
          "Test a plugin, given by its file or its scanner's name, for conformance",
          "slimelab check my-scanner/build/my-scanner-cpu.so",
          check_keys(),
          check_scanner};
}

}  // namespace slimelab::host
