#include <fmt/format.h>

#include <iostream>

#include "cli/command.hpp"

namespace slimelab::host {
namespace {

constexpr const char* kScript = R"sh(_slimelab() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} choices=
  case $COMP_CWORD:${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
    1:*) choices='{}--help --version' ;;
    *:--scanner:*) choices="auto $("$1" plugins --format csv 2>/dev/null | sed '1d; s/,.*//' | sort -u)" ;;
    *:--mask:*) choices='spawn blocks chunks' ;;
    *:--orientations:*) choices=all ;;
    2:largest:*:[!-]* | 2:largest:*:) choices='rectangle group' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -o default -F _slimelab slimelab
)sh";

}  // namespace

int print_completion(const Arguments& arguments) {
  if (!arguments.words.empty() && arguments.words[0] != "bash") {
    throw BadInput("there is completion only for bash");
  }
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names += fmt::format("{} ", command.name);
    std::string flags;
    for (const Key& key : command.keys) {
      flags += flag_for(key.name) + ' ';
      const std::string argument = key.argument;
      if (argument.find('|') == std::string::npos || argument != lower(argument)) continue;
      cases += fmt::format("    *:{}:{}:*) choices='{}' ;;\n", command.name, flag_for(key.name),
                           replaced(argument, "|", " "));
    }
    cases += fmt::format("    *:{}:*:-*) choices='{}--help' ;;\n", command.name, flags);
  }
  std::cout << fmt::format(fmt::runtime(kScript), names, cases);
  return kDone;
}

}  // namespace slimelab::host
