#include "game/properties.hpp"

#include <charconv>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace slimelab::host {

Properties parse_properties(const std::string& text) {
  Properties properties;
  for (const auto& [location, line] : lines_of(text, "")) {
    const size_t split_at = line.find_first_of("=:");
    if (line[0] == '#' || line[0] == '!' || split_at == std::string::npos) continue;
    const std::string escaped = trim(line.substr(split_at + 1));
    std::string& value = properties[trim(line.substr(0, split_at))] = "";
    for (size_t i = 0; i < escaped.size(); ++i) {
      if (escaped[i] == '\\' && escaped.compare(i + 1, 1, "u") == 0) {
        std::string wide = "\xFF\xFE";  // UTF-16, in which two escapes may be one character
        for (uint16_t unit = 0; escaped.compare(i, 2, "\\u") == 0 && i + 6 <= escaped.size();
             i += 6) {
          std::from_chars(&escaped[i + 2], &escaped[i + 6], unit, 16);
          wide += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
        }
        if (wide.size() > 2) --i;
        value += decode(wide, "server.properties");
      } else {
        value += escaped[escaped[i] == '\\' && i + 1 < escaped.size() ? ++i : i];
      }
    }
  }
  return properties;
}

}  // namespace slimelab::host
