#include "base/printable.hpp"

#include <fmt/format.h>
#include <unictype.h>
#include <unistr.h>

#include <algorithm>

namespace slimelab::host {
namespace {

bool is_control(ucs4_t character) {
  constexpr uint32_t kControlsAndLineEnds =
      UC_CATEGORY_MASK_Cc | UC_CATEGORY_MASK_Zl | UC_CATEGORY_MASK_Zp;
  return character != '\n' && (uc_is_general_category_withtable(character, kControlsAndLineEnds) ||
                               uc_is_property_bidi_control(character));
}

template <class Replace>
std::string replace_controls(std::string_view text, Replace replace) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  std::string result;
  while (true) {
    const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    result += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return result;

    ucs4_t character = 0;
    const int size =
        u8_mbtouc(&character, reinterpret_cast<const uint8_t*>(text.data()), text.size());
    if (is_control(character)) {
      result += replace(character);
    } else {
      result += character == 0xFFFD ? "\uFFFD" : text.substr(0, size);
    }
    text.remove_prefix(size);
  }
}

}  // namespace

std::string printable(std::string_view text) {
  return replace_controls(text, [](ucs4_t /*control*/) { return ' '; });
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string with_escapes(std::string_view text) {
  return replace_controls(text, [](ucs4_t control) { return fmt::format("\\u{:04x}", control); });
}

}  // namespace slimelab::host
