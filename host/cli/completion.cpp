// The scripts that make Tab complete commands, flags and values.
#include <fmt/format.h>

#include <iostream>

#include "base/lists.hpp"
#include "cli/command.hpp"

namespace slimelab::host {
namespace {

/// "a b" for the form "a|b" or "[a|b]", and nothing for one that has more than plain words.
std::string choices_in(const std::string& form) {
  if (form.find('|') == std::string::npos || form != lower(form)) return "";
  return replaced(replaced(replaced(form, "|", " "), "[", ""), "]", "");
}

/// The shell expands it.
std::string values_of(const Key& key) {
  const std::string_view name = key.name;
  if (name == "scanner")
    return "auto $(slimelab plugins --format csv 2>/dev/null | sed '1d; s/,.*//' | sort -u)";
  if (name == "mask") return "spawn blocks chunks";
  return name == "orientations" ? "all" : choices_in(key.argument);
}

/// A `case` for bash and zsh, which sets `choices`.
std::string choosing() {
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names += fmt::format("{} ", command.name);
    std::string flags;
    for (const Key& key : command.keys) {
      flags += flag_for(key.name) + ' ';
      if (const std::string values = values_of(key); !values.empty())
        cases += fmt::format("    *:{}:{}:*) choices=\"{}\" ;;\n", command.name, flag_for(key.name),
                             values);
    }
    cases += fmt::format("    *:{}:*:-*) choices='{}--help' ;;\n", command.name, flags);
    if (const std::string words = choices_in(command.words); !words.empty())
      cases += fmt::format("    2:{}:*) choices='{}' ;;\n", command.name, words);
  }
  return fmt::format("  case $place in\n    1:*) choices='{}--help --version' ;;\n{}  esac\n",
                     names, cases);
}

std::string for_bash() {
  return R"sh(_slimelab() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  local place=$COMP_CWORD:${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$word
)sh" + choosing() +
         R"sh(  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _slimelab slimelab
)sh";
}

std::string for_zsh() {
  return R"sh(#compdef slimelab
_slimelab() {
  local place=$((CURRENT - 1)):$words[2]:$words[CURRENT-1]:$words[CURRENT] choices=
)sh" + choosing() +
         R"sh(  compadd -- ${=choices} || _files
}
if [[ $funcstack[1] == _slimelab ]]; then _slimelab; else compdef _slimelab slimelab; fi
)sh";
}

std::string for_fish() {
  std::string script;
  for (const Command& command : all_commands()) {
    script += fmt::format("complete -c slimelab -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, shell_word(command.summary));
    const std::string start =
        fmt::format("complete -c slimelab -n '__fish_seen_subcommand_from {}'", command.name);
    if (const std::string words = choices_in(command.words); !words.empty())
      script += fmt::format("{} -f -a '{}'\n", start, words);
    for (const Key& key : command.keys) {
      const std::string values = values_of(key);
      const std::string value = *key.argument == '\0' ? ""
                                : values.empty()      ? " -r"
                                                      : " -x -a " + shell_word(values);
      script += fmt::format("{} -{} {}{} -d {}\n", start, key.name[1] == '\0' ? 's' : 'l', key.name,
                            value, shell_word(key.help));
    }
  }
  return script;
}

}  // namespace

int print_completion(const Arguments& arguments) {
  const std::string shell =
      arguments.words.empty()
          ? "bash"
          : parse_choice({}, "the shell", arguments.words[0], {"bash", "zsh", "fish"});
  std::cout << (shell == "bash" ? for_bash() : shell == "zsh" ? for_zsh() : for_fish());
  return kDone;
}

}  // namespace slimelab::host
