#include "experiment/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

[[noreturn]] void refuse_as_too_long(const SourceLocation& location, const std::string& name) {
  throw BadInputAt(
      location, fmt::format("{} has more values than the limit of {}", name, grouped(kMostOnAxis)));
}

void add_range(const Line& typed, const std::string& name, std::vector<std::string>& numbers) {
  const std::string& text = typed.text;
  const size_t dots = text.find("..");
  const size_t sign = std::min(text.find_first_of("+*xX", dots + 3), text.size());
  const bool multiplies = sign < text.size() && text[sign] != '+';
  const auto first = try_number(text.substr(0, dots));
  const auto last = try_number(text.substr(dots + 2, sign - dots - 2));
  const auto step = sign < text.size() ? try_number(text.substr(sign + 1)) : 1;
  if (!first || !last || !step || *first > *last || std::max(-*first, *last) > 1e15 ||
      (multiplies ? *first <= 0 || *step <= 1 : *step <= 0)) {
    throw BadInputAt(typed.location,
                     fmt::format("{} is no rising range for {}; write one as 1..8, as 2..20+3 to "
                                 "add, or as 1..64*2 to multiply",
                                 in_quotes(text), name));
  }
  for (double steps = 0;; ++steps) {
    const double number = multiplies ? *first * std::pow(*step, steps) : *first + *step * steps;
    const std::string rounded = fmt::format("{:.15g}", number);  // 0.1 + 0.2 is 0.3
    if (try_number(rounded).value_or(INFINITY) > *last) return;
    if (numbers.size() >= kMostOnAxis) refuse_as_too_long(typed.location, name);
    numbers.push_back(rounded);
  }
}

/// As the 000 of 1,000.
bool is_padded(const std::string& piece) {
  return piece.size() == 3 && piece[0] == '0' &&
         piece.find_first_not_of("0123456789") == std::string::npos;
}

/// As 1,500 or 12,500, where the second of two numbers would be over ten times the first.
bool looks_grouped(const std::string& text) {
  const std::vector<std::string> pieces = split(text, ",");
  return pieces.size() == 2 && pieces[1].size() == 3 &&
         text.find_first_not_of("0123456789,") == std::string::npos &&
         try_number(pieces[1]).value_or(0) > 10 * try_number(pieces[0]).value_or(0);
}

[[noreturn]] void refuse_commas(const Line& typed, const std::string& name) {
  throw BadInputAt(
      typed.location,
      fmt::format("{} takes a list, and {} looks like one number; write a number without "
                  "commas, as in 1500 or 1_500, and a list with spaces, as in '1, 500'",
                  name, in_quotes(typed.text)));
}

}  // namespace

std::vector<std::string> numbers_on_axis(const Line& typed, const std::string& name) {
  const std::vector<std::string> pieces = split(typed.text, ",");
  if (pieces.empty()) return {typed.text};
  if (std::any_of(pieces.begin() + 1, pieces.end(), is_padded)) refuse_commas(typed, name);
  std::vector<std::string> numbers;
  for (const std::string& piece : pieces) {
    if (piece.find("..") == std::string::npos) {
      numbers.push_back(piece);
    } else {
      add_range({typed.location, piece}, name, numbers);
    }
  }
  if (numbers.size() > kMostOnAxis) refuse_as_too_long(typed.location, name);
  return numbers;
}

std::vector<Value> along_axis(const Value& setting) {
  std::vector<Value> values;
  for (Value item : setting.list()) {
    const std::string text = trim(item.text());
    if (looks_grouped(text) || (!values.empty() && is_padded(text)))
      refuse_commas(item.line(), setting.key);
    for (std::string& number : numbers_on_axis(item.line(), setting.key)) {
      item.scalar = std::move(number);
      values.push_back(item);
    }
    if (values.size() > kMostOnAxis) refuse_as_too_long(setting.location, setting.key);
  }
  return values;
}

}  // namespace slimelab::host
