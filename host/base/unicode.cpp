#include "base/unicode.hpp"

#include <fmt/format.h>
#include <unictype.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.hpp"

namespace slimelab::host {
namespace {

using namespace std::string_view_literals;

const uint8_t* utf8_units(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

/// The text after a byte order mark of `width` bytes, in that order.
std::string converted(std::string bytes, size_t width, const std::string& source) {
  const bool is_big_endian = bytes[0] != '\xFF';
  bytes.erase(0, width);
  for (size_t at = 0; is_big_endian && at + width <= bytes.size(); at += width)
    std::reverse(&bytes[at], &bytes[at + width]);
  size_t size = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> text(
      width == 2 ? u16_to_u8(reinterpret_cast<const uint16_t*>(bytes.data()), bytes.size() / 2,
                             nullptr, &size)
                 : u32_to_u8(reinterpret_cast<const uint32_t*>(bytes.data()), bytes.size() / 4,
                             nullptr, &size),
      std::free);
  if (text && bytes.size() % width == 0) return {text.get(), text.get() + size};
  throw BadInputAt({source},
                   "this UTF-" + std::to_string(8 * width) + " text is damaged; save it as UTF-8");
}

std::string without_mark(const std::string& bytes, const std::string& source) {
  for (const std::string_view mark :
       {"\xFF\xFE\0\0"sv, "\0\0\xFE\xFF"sv, "\xFF\xFE"sv, "\xFE\xFF"sv}) {
    if (bytes.starts_with(mark)) return converted(bytes, mark.size(), source);
  }
  return bytes.substr(bytes.starts_with("\uFEFF") ? 3 : 0);
}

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

std::string decode(const std::string& bytes, const std::string& source) {
  if (bytes.starts_with("\x1F\x8B"))
    throw BadInputAt({source}, "this is a compressed file, not text");
  std::string text = replaced(replaced(without_mark(bytes, source), "\r\n", "\n"), "\r", "\n");
  if (text.find('\0') != std::string::npos) {
    throw BadInputAt({source}, "this is a binary file, or UTF-16 text without a byte order mark");
  }
  const uint8_t* damage = u8_check(utf8_units(text), text.size());
  if (damage == nullptr) return text;
  const auto line = static_cast<int>(std::count(utf8_units(text), damage, '\n')) + 1;
  throw BadInputAt({source, line}, "this is not UTF-8 text; save the file as UTF-8");
}

bool is_utf8(std::string_view text) {
  return u8_check(utf8_units(text), text.size()) == nullptr;
}

std::u16string utf16(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    ucs4_t character = 0;
    text.remove_prefix(u8_mbtouc(&character, utf8_units(text), text.size()));
    std::array<uint16_t, 2> pair{};
    units.append(pair.begin(), pair.begin() + u16_uctomb(pair.data(), character, pair.size()));
  }
  return units;
}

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
