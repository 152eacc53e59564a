#include "cli/command.hpp"

#include <fmt/format.h>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/positional_options.hpp>

#include "base/lists.hpp"
#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

namespace po = boost::program_options;

constexpr const char* kWords = "(words)";

/// Gives a flag that was typed as --Centre, --seeds or --at_least its proper name.
void normalize(std::string& argument, const Command& command) {
  if (!argument.starts_with("--")) return;
  const size_t end = std::min(argument.find('='), argument.size());
  if (const Key* key = command.key_called(canonical_key(argument.substr(2, end - 2))))
    argument.replace(2, end - 2, key->name);
}

BadInput stray_word(const Command& command, const std::string& word) {
  return BadInput(fmt::format(
      "{} does not expect {}; give each value after its flag, and in quotes if it has spaces, as "
      "in: {}",
      command.name, in_quotes(word), handler_of(command).example));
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
    const auto flags_of = [](const Command& one) {
      return mapped(one.keys, [](const Key& key) { return flag_for(key.name); });
    };
    const std::string typed = error.get_option_name().substr(0, error.get_option_name().find('='));
    if (try_number(typed)) throw stray_word(command, typed);
    for (const Command& other : all_commands()) {
      if (std::ranges::count(flags_of(other), typed) > 0)
        refuse("{} has no flag {}; it belongs to {}", command.name, in_quotes(typed), other.name);
    }
    refuse("{} has no flag {}; {}", command.name, in_quotes(typed),
           near_miss(typed, flags_of(command))
               .value_or(fmt::format("slimelab {} --help lists them", command.name)));
  } catch (const po::error& error) {
    throw BadInput(error.what());
  }
}

/// A flag that is repeated becomes a list, and a repeated --pattern a list of patterns, not of
/// rows.
void add_flag(Settings& flags, const po::option& option) {
  const std::string& key = option.string_key;
  const std::string origin = flag_for(key);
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
  if (words.empty() && !form.empty() && !form.starts_with('['))
    refuse("{} needs {}, as in: {}", command.name, form, handler_of(command).example);
}

}  // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> arguments) {
  po::options_description known;
  known.add_options()(kWords, po::value<std::vector<std::string>>());
  for (const Key& key : command.keys) {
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

}  // namespace slimelab::host
