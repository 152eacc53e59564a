#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/positional_options.hpp>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

namespace po = boost::program_options;

constexpr const char* kWords = "(words)";

/// Gives a flag that was typed as --Centre, --seeds or --at_least its proper name.
void normalize(std::string& argument, const Command& command) {
  if (!argument.starts_with("--")) return;
  const size_t end = std::min(argument.find('='), argument.size());
  const std::string name = canonical_key(argument.substr(2, end - 2));
  for (const Key& key : command.flags) {
    if (name == key.name || (key.plural != nullptr && name == key.plural)) {
      argument.replace(2, end - 2, key.name);
      return;
    }
  }
}

BadInput stray_word(const Command& command, const std::string& word) {
  return BadInput(fmt::format(
      "{} does not expect {}; give each value after its flag, and in quotes if it has spaces, as "
      "in: {}",
      command.name, in_quotes(word), command.example));
}

po::parsed_options parse_with_boost(const Command& command, const po::options_description& known,
                                    const std::vector<std::string>& arguments) {
  try {
    return po::command_line_parser(arguments)
        .options(known)
        .positional(po::positional_options_description().add(kWords, -1))
        .style(po::command_line_style::unix_style ^ po::command_line_style::allow_guessing)
        .run();
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    names.reserve(command.flags.size());
    for (const Key& key : command.flags) names.push_back(flag_text(key));
    const std::string typed = error.get_option_name().substr(0, error.get_option_name().find('='));
    if (try_number(typed)) throw stray_word(command, typed);
    for (const Command& other : all_commands()) {
      if (std::ranges::count(other.flags, typed, flag_text) == 0) continue;
      throw BadInput(fmt::format("{} has no flag {}; it belongs to {}", command.name,
                                 in_quotes(typed), other.name));
    }
    throw BadInput(fmt::format("{} has no flag {}; {}", command.name, in_quotes(typed),
                               suggestion(typed, names)));
  } catch (const po::error& error) {
    throw BadInput(error.what());
  }
}

/// A flag that is repeated becomes a list, and a repeated --pattern a list of patterns, not of
/// rows.
void add_flag(Settings& flags, const po::option& option) {
  const std::string& key = option.string_key;
  const std::string origin = (key == "n" ? "-" : "--") + key;
  Setting flag{key, option.value.empty() ? "true" : option.value[0], origin};
  if (const auto earlier = std::ranges::find(flags, origin, &Setting::origin);
      earlier != flags.end()) {
    if (!option.value.empty()) {
      const auto* list = std::get_if<SettingValue::List>(&earlier->value.content());
      SettingValue::List items = list != nullptr ? *list : SettingValue::List(1, earlier->value);
      items.push_back(flag.value);
      flag = {key == "pattern" ? "patterns" : key, SettingValue::list(std::move(items)), origin};
    }
    flags.erase(earlier);
  }
  flags.push_back(std::move(flag));
}

void check_words(const Command& command, const std::vector<std::string>& words) {
  const std::string_view form = command.words;
  const size_t most = form.empty() ? 0 : form.ends_with("...") ? SIZE_MAX : 1;
  if (words.size() > most) throw stray_word(command, words[most]);
  if (words.empty() && !form.empty() && !form.starts_with('[')) {
    throw BadInput(fmt::format("{} needs {}, as in: {}", command.name, form, command.example));
  }
}

}  // namespace

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = {
      find_command(),       farm_command(),    largest_command(),   at_command(),
      map_command(),        recover_command(), run_command(),       resume_command(),
      archive_command(),    replay_command(),  compare_command(),   plugins_command(),
      new_plugin_command(), check_command(),   completion_command()};
  return commands;
}

std::string flag_text(const Key& key) {
  return std::string(key.name[1] == '\0' ? "-" : "--") + key.name;
}

Arguments parse_arguments(const Command& command, std::vector<std::string> arguments) {
  po::options_description known;
  known.add_options()(kWords, po::value<std::vector<std::string>>());
  for (const Key& key : command.flags) {
    const std::string name = key.name[1] == '\0' ? fmt::format("{0},{0}", key.name) : key.name;
    if (*key.argument == '\0') known.add_options()(name.c_str(), "");
    if (*key.argument != '\0') known.add_options()(name.c_str(), po::value<std::string>());
  }
  for (std::string& argument : arguments) normalize(argument, command);

  Arguments parsed;
  for (const po::option& option : parse_with_boost(command, known, arguments).options) {
    if (option.string_key == kWords) {
      parsed.words.push_back(option.value[0]);
    } else {
      add_flag(parsed.flags, option);
    }
  }
  check_words(command, parsed.words);
  return parsed;
}

std::string help_text(const Command& command) {
  std::string text = fmt::format("{}.\n\nUsage:    slimelab {}\nExample:  {}\n", command.summary,
                                 trim(fmt::format("{} {}", command.name, command.words)) +
                                     (command.flags.empty() ? "" : " [FLAGS]"),
                                 command.example);
  const Key* previous = nullptr;
  for (const Key& key : command.flags) {
    if (previous == nullptr || (key.group != previous->group && command.flags.size() > 16))
      text += '\n';
    text += fmt::format("  {:<25} {}\n", flag_text(key) + " " + key.argument, key.help);
    previous = &key;
  }
  return text;
}

}  // namespace slimelab::host
