// plugins and check.
#include <iostream>

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "engine/engine.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "report/plugin_list.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {

int show_plugins(const Arguments& arguments) {
  const Controls controls = read_controls(value_of(arguments.flags), {});
  Engine engine(plugin_files(controls.plugin_dirs), false);
  print_plugins(std::cout, engine.catalog(), controls.format);
  for (const DeviceKind& kind : kDeviceKinds) {
    if (kind.is_accelerator && engine.catalog().on(kind.name).empty())
      print_note(
          fmt::format("There are no {} plugins: {}; {}.", kind.name, kind.missing, kind.advice));
  }
  return kDone;
}

int check_scanner(const Arguments& arguments) {
  return Lab().check(arguments.words[0], std::cout, arguments.flags, terminal_context()) ? kDone
                                                                                         : kFailed;
}

}  // namespace slimelab::host
