#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>

namespace slimelab::host {
namespace {

/// The slips of a finger that lie between two words. Swapping two neighbours is one.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector table(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& slips = table[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      slips = std::min(
          {table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        slips = std::min(slips, table[i - 2][j - 2] + 1);
    }
  }
  return table.back().back();
}

}  // namespace

std::vector<Line> lines_of(std::string_view text, const std::string& source) {
  std::vector<Line> lines;
  int number = 1;
  for (size_t start = 0; start < text.size(); ++number) {
    const size_t end = std::min(text.find('\n', start), text.size());
    std::string line = trim(text.substr(start, end - start));
    if (!line.empty()) lines.push_back({{source, number}, std::move(line)});
    start = end + 1;
  }
  return lines;
}

std::string trim(std::string_view text) {
  const auto blank = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return std::string(text);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::string result;
  size_t start = 0;
  for (size_t at = 0; (at = text.find(from, start)) != std::string::npos;
       start = at + from.size()) {
    result.append(text, start, at - start).append(to);
  }
  return start == 0 ? std::move(text) : std::move(result.append(text, start));
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    std::string piece = trim(text.substr(start, end - start));
    if (!piece.empty()) pieces.push_back(std::move(piece));
    start = end + 1;
  }
  return pieces;
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 60;
  if (text.size() <= kLongest) return fmt::format("'{}'", one_line(text));
  size_t cut = kLongest;
  while (cut > 0 && (text[cut] & 0xC0) == 0x80) --cut;  // back to the start of a character
  return fmt::format("'{}...'", one_line(text.substr(0, cut)));
}

std::string shell_word(const std::string& word) {
  const auto is_safe = [](unsigned char c) {
    return std::isalnum(c) || std::strchr("_-+=,./:", c);
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return word;
  return "'" + replaced(word, "'", "'\\''") + "'";
}

std::optional<std::string> near_miss(std::string_view typed,
                                     const std::vector<std::string>& names) {
  const std::string word = lower(typed.substr(0, 64));
  const auto nearest = std::ranges::min_element(
      names, [&](auto& a, auto& b) { return edit_distance(word, a) < edit_distance(word, b); });
  if (nearest == names.end()) return std::nullopt;
  const size_t letters = word.size() - std::ranges::count(word, '-');
  if (edit_distance(word, *nearest) <= std::max<size_t>(1, letters / 3)) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return std::nullopt;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& names) {
  return near_miss(typed, names)
      .value_or(names.empty() ? "there are none" : "choose from " + joined(names, ", "));
}

bool parse_boolean(const SourceLocation& location, std::string_view name, std::string_view text) {
  const std::string word = lower(trim(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  location.refuse("{} must be true or false, not {}", name, in_quotes(text));
}

std::string parse_choice(const SourceLocation& location, std::string_view name,
                         std::string_view text, const std::vector<std::string>& choices) {
  const std::string word = lower(trim(text));
  for (const std::string& choice : choices) {
    if (lower(choice) == word) return choice;
  }
  location.refuse("{} cannot be {}; {}", name, in_quotes(text), suggestion(word, choices));
}

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace slimelab::host
