// Slips that YAML reads without complaint, or complains of in words that do not help.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "experiment/yaml.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kNone = std::string::npos;

/// Where the line's comment starts.
size_t comment_start(const std::string& line) {
  char quote = '\0';
  for (size_t i = 0; i < line.size(); ++i) {
    const bool starts_word = i == 0 || std::string_view(" \t[{,").find(line[i - 1]) != kNone;
    if (quote != '\0') {
      if (line[i] == quote) quote = '\0';
      if (line[i] == '\\' && quote == '"') ++i;
    } else if (starts_word && (line[i] == '"' || line[i] == '\'')) {
      quote = line[i];
    } else if (starts_word && line[i] == '#') {
      return i;
    }
  }
  return kNone;
}

bool has_pattern_key(const std::string& code) {
  const std::string text = canonical_key(code);
  const auto keys = {"pattern:", "patterns:", "any-of:", "rows:"};
  return std::any_of(keys.begin(), keys.end(), [&](auto key) { return text.find(key) != kNone; });
}

bool opens_block(const std::string& code) {
  const size_t last = code.find_last_not_of("+-0123456789");
  return last != kNone && (code[last] == '|' || code[last] == '>');
}

bool looks_like_rows(const std::string& comment) {
  return comment.size() >= 2 && comment[1] != ' ' &&
         comment.find_first_not_of("#.?Xx/ ,]}") == kNone;
}

}  // namespace

void refuse_yaml_traps(const std::string& text, const std::string& source) {
  size_t pattern_indent = kNone;  // of the key whose value the line belongs to
  size_t header_indent = kNone;   // of the line that has just opened a literal block
  size_t block_indent = kNone;    // of that block's text
  std::istringstream stream(text);
  SourceLocation location{source, 1};
  for (std::string line; std::getline(stream, line); ++location.line) {
    if (trim(line).empty()) continue;
    const size_t indent = line.find_first_not_of(' ');
    if (indent > header_indent) block_indent = indent;
    header_indent = kNone;
    if (indent >= block_indent) continue;
    block_indent = kNone;

    const size_t comment = comment_start(line);
    const std::string code = trim(line.substr(0, comment));
    if (!code.empty() && line[indent] == '\t') {
      throw BadInputAt(location,
                       "this line is indented with a tab, which YAML forbids; use spaces");
    }
    if (code.starts_with("\u00A0") || code.find(":\u00A0") != kNone ||
        code.starts_with("-\u00A0")) {
      throw BadInputAt(location,
                       "this line has a no-break space, as from a web page; type a plain space");
    }
    const bool continues =
        indent > pattern_indent || (indent == pattern_indent && code.starts_with('-'));
    if (!continues && !code.empty()) pattern_indent = has_pattern_key(code) ? indent : kNone;

    const bool in_pattern = continues || (!code.empty() && pattern_indent != kNone);
    if (in_pattern && comment != kNone && looks_like_rows(trim(line.substr(comment)))) {
      throw BadInputAt(location,
                       fmt::format("YAML takes {} for a comment, so the pattern would lose it; "
                                   "put rows in quotes, or indent them alike under 'pattern: |'",
                                   in_quotes(trim(line.substr(comment)))));
    }
    if (opens_block(code)) header_indent = indent;
  }
}

}  // namespace slimelab::host
