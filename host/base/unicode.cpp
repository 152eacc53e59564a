#include "base/unicode.hpp"

#include <uniconv.h>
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

std::string converted(const std::string& bytes, const char* encoding, const std::string& source) {
  size_t size = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> text(
      u8_conv_from_encoding(encoding, iconveh_error, bytes.data(), bytes.size(), nullptr, nullptr,
                            &size),
      std::free);
  if (text) return {text.get(), text.get() + size};
  throw BadInputAt({source},
                   std::string("this ") + encoding + " text is damaged; save it as UTF-8");
}

std::string without_mark(const std::string& bytes, const std::string& source) {
  constexpr std::pair<std::string_view, const char*> kMarks[] = {{"\xFF\xFE\0\0"sv, "UTF-32"},
                                                                 {"\0\0\xFE\xFF"sv, "UTF-32"},
                                                                 {"\xFF\xFE", "UTF-16"},
                                                                 {"\xFE\xFF", "UTF-16"}};
  for (const auto& [mark, encoding] : kMarks) {
    if (bytes.starts_with(mark)) return converted(bytes, encoding, source);
  }
  return bytes.substr(bytes.starts_with("\uFEFF") ? 3 : 0);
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

}  // namespace slimelab::host
