#include "experiment/server_config.hpp"

#include <algorithm>
#include <span>

#include "base/numbers.hpp"
#include "experiment/yaml.hpp"

namespace slimelab::host {
namespace {

/// The low 32 bits of the digits in a base.
std::optional<uint32_t> low_bits(std::string_view digits, size_t base) {
  uint32_t number = 0;
  for (const char digit : digits) {
    const size_t value = std::string_view("0123456789abcdef").substr(0, base).find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    number = number * base + value;
  }
  return digits.empty() ? std::nullopt : std::optional(number);
}

std::optional<uint32_t> whole_number(const std::string& digits) {
  if (digits.starts_with("0x")) return low_bits(digits.substr(2), 16);
  if (digits.starts_with("0b")) return low_bits(digits.substr(2), 2);
  if (digits.starts_with('0')) return low_bits(digits, 8);
  const size_t colon = digits.rfind(':');  // 1:30 is 90
  if (colon == std::string::npos) return low_bits(digits, 10);
  const auto high = whole_number(digits.substr(0, colon));
  const auto low = low_bits(digits.substr(colon + 1), 10);
  return high && low && *low < 60 ? std::optional(*high * 60 + *low) : std::nullopt;
}

}  // namespace

ServerConfig::ServerConfig(const std::string& text, const std::string& source) {
  add("", parse_server_yaml(text, source));
}

void ServerConfig::add(const std::string& path, const Value& value) {
  if (!value.is_map()) values_[path] = value;
  for (const Value& item : value.is_map() ? std::span(value.items) : std::span<const Value>())
    add(item.key == "<<" ? path : path + (path.empty() ? "" : ".") + item.key, item);
}

const Value* ServerConfig::find(const std::string& path) const {
  const auto found = values_.find(path);
  return found != values_.end() && found->second.is_text() ? &found->second : nullptr;
}

std::optional<int32_t> java_int_of(const Value& value) {
  constexpr size_t kLongest = 100;
  if (value.is_quoted || value.scalar.starts_with('_') || value.scalar.size() > kLongest)
    return std::nullopt;
  const std::string text = replaced(lower(value.scalar), "_", "");
  if (const auto whole = whole_number(text.substr(text.find_first_of("+-") == 0 ? 1 : 0)))
    return static_cast<int32_t>(text.starts_with('-') ? 0 - *whole : *whole);
  const auto fraction =
      text.find_first_of(".e") != std::string::npos ? try_number(text) : std::nullopt;
  return fraction ? std::optional(
                        static_cast<int32_t>(std::clamp<double>(*fraction, INT32_MIN, INT32_MAX)))
                  : std::nullopt;
}

}  // namespace slimelab::host
