// Text as people save and type it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "base/unicode.hpp"

namespace slimelab::host {

struct Line {
  SourceLocation location;
  std::string text;
};

/// The lines of `text` that are not blank, trimmed.
std::vector<Line> lines_of(std::string_view text, const std::string& source);

/// Without the ASCII spaces and control characters at its ends, as Java trims.
std::string trim(std::string_view text);
std::string lower(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// The pieces between any of the `separators`, trimmed. Empty ones are left out.
std::vector<std::string> split(std::string_view text, std::string_view separators);

std::string joined(const std::vector<std::string>& pieces, std::string_view separator);

/// In quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

/// A path or other word as it must be typed in a shell.
std::string shell_word(const std::string& word);

/// "did you mean 'x'?" if one of `names` is near `typed`, or else all of them.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

/// Only the first of these.
std::optional<std::string> near_miss(std::string_view typed, const std::vector<std::string>& names);

// `name` is what a message calls the setting.

bool parse_boolean(const SourceLocation& location, std::string_view name, std::string_view text);

/// The one of `choices` that the text spells, in any case.
std::string parse_choice(const SourceLocation& location, std::string_view name,
                         std::string_view text, const std::vector<std::string>& choices);

/// XXH3 with 128 bits, in hex, as xxh128sum prints it.
std::string hash_of(std::string_view bytes);

}  // namespace slimelab::host
