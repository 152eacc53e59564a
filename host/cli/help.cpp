// The help texts and the man page, from the table of commands.
#include <fmt/format.h>

#include "base/lists.hpp"
#include "cli/command.hpp"

namespace slimelab::host {
namespace {

struct Section {
  std::string heading;
  std::vector<Key> keys{};
};

/// What a player needs comes first. A short list has no headings.
std::vector<Section> sections_of(const Command& command) {
  using enum Group;
  const std::string common = fmt::format(" {} ", handler_of(command).common);
  if (trim(common).empty()) return {{"", command.keys}};
  const std::pair<const char*, std::vector<Group>> topics[] = {
      {"The world", {kSeeds, kGame}},
      {"Where to look", {kRegion}},
      {"What to look for", {kPattern, kMatching, kFarm, kShapes, kCounting, kSearch}},
      {"The output", {kAbout, kCases, kRun}},
      {"Scanners and devices", {kScanners}},
      {"Timing and races", {kTiming}}};
  std::vector<Section> sections = {{"Common flags"}};
  for (const auto& [heading, groups] : topics) {
    sections.push_back({heading});
    for (const Key& key : command.keys) {
      const bool is_common = common.find(fmt::format(" {} ", key.name)) != std::string::npos;
      if (std::ranges::count(groups, key.group) > 0)
        (is_common ? sections.front() : sections.back()).keys.push_back(key);
    }
  }
  std::erase_if(sections, [](const Section& section) { return section.keys.empty(); });
  return sections;
}

std::string usage_of(const Command& command) {
  return trim(fmt::format("slimelab {} {}", command.name, command.words)) +
         (command.keys.empty() ? "" : " [FLAGS]");
}

std::string flag_with_argument(const Key& key) {
  return trim(flag_for(key.name) + " " + key.argument);
}

/// A line of plain text, in troff.
std::string troff(const std::string& text) {
  return "\\&" + replaced(replaced(text, "\\", "\\e"), "-", "\\-") + '\n';
}

}  // namespace

std::string overview() {
  std::string text = "slimelab finds slime chunks in Minecraft worlds.\n\n";
  for (const Command& command : all_commands()) {
    text += fmt::format("  {:<11} {}\n  {:<11}   {}\n", command.name, command.summary, "",
                        handler_of(command).example);
  }
  return text +
         "\nslimelab COMMAND --help lists a command's flags, and slimelab --version the version.\n";
}

std::string help_text(const Command& command) {
  std::string text = fmt::format("{}.\n\nUsage:    {}\nExample:  {}\n", command.summary,
                                 usage_of(command), handler_of(command).example);
  for (const auto& [heading, keys] : sections_of(command)) {
    if (!keys.empty()) text += heading.empty() ? "\n" : fmt::format("\n{}:\n", heading);
    for (const Key& key : keys)
      text += fmt::format("  {:<25} {}\n", flag_with_argument(key), key.help);
  }
  return text;
}

std::string man_page() {
  std::string page = R"(.TH SLIMELAB 1 "" "slimelab )" SLIMELAB_VERSION R"("
.SH NAME
slimelab \- find slime chunks in Minecraft worlds
.SH SYNOPSIS
.B slimelab
COMMAND [FLAGS]
.SH COMMANDS
.ad l
)";
  for (const Command& command : all_commands()) {
    page += ".SS\n" + troff(usage_of(command)) + troff(command.summary + std::string(":")) +
            ".IP\n" + troff(handler_of(command).example);
    for (const auto& [heading, keys] : sections_of(command)) {
      if (!heading.empty()) page += ".PP\n.I\n" + troff(heading);
      for (const Key& key : keys)
        page += ".TP\n.B\n" + troff(flag_with_argument(key)) + troff(key.help);
    }
  }
  return page + R"(.SH EXIT STATUS
0 if it is done, 1 if it failed, 2 for bad input, and 130 if it was interrupted.
.SH SEE ALSO
The manual starts at share/doc/slimelab/README.md of the installation.
)";
}

}  // namespace slimelab::host
