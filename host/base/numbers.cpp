#include "base/numbers.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <sstream>

#include "base/text.hpp"

namespace slimelab::host {
namespace {

std::string plain_digits(std::string_view text) {
  std::string digits = replaced(replaced(trim(text), "_", ""), "\u2212", "-");
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
  return digits;
}

template <class Number>
std::optional<Number> read_whole_text(const std::string& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Not every standard library has from_chars() for a double.
std::optional<double> read_fraction(const std::string& text) {
  if (text.find_first_not_of("0123456789.eE+-") != std::string::npos || text.starts_with('+'))
    return std::nullopt;
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  double number = 0;
  return in >> number && in.eof() ? std::optional(number) : std::nullopt;
}

std::string three_digits(double number) {
  return fmt::format("{:.{}f}", number, number < 9.995 ? 2 : number < 99.95 ? 1 : 0);
}

}  // namespace

std::optional<double> try_number(std::string_view text) {
  const auto number = read_fraction(plain_digits(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

int64_t parse_integer(const SourceLocation& location, std::string_view name, std::string_view text,
                      int64_t least, int64_t most) {
  const std::string digits = plain_digits(text);
  const auto out_of_range = [&] {
    return BadInputAt(location, fmt::format("{} must be from {} to {}, not {}", name,
                                            grouped(least), grouped(most), in_quotes(text)));
  };
  auto whole = read_whole_text<int64_t>(digits);
  if (const auto number = try_number(digits); number && !whole) {
    if (std::abs(*number) > 0x1p62) throw out_of_range();
    // "1.5e3" is plain, but "1.000" is one to some and a thousand to others.
    if (digits.find_first_of("eE") != std::string::npos && *number == std::floor(*number)) {
      whole = static_cast<int64_t>(*number);
    }
  }
  if (!whole) {
    const bool has_separators = digits.find_first_of(",.' ") != std::string::npos &&
                                digits.find_first_not_of("-0123456789,.' ") == std::string::npos;
    location.refuse("{} must be a whole number, not {}{}", name, in_quotes(text),
                    has_separators ? "; write it without commas, points or "
                                     "spaces, as in 1000, 1_000 or 1e3"
                                   : "");
  }
  if (*whole < least || *whole > most) throw out_of_range();
  return *whole;
}

std::string ungrouped(std::string_view text) {
  std::string digits = plain_digits(text);
  for (const char* separator : {" ", "\u00A0", "\u202F"}) digits = replaced(digits, separator, ",");
  const std::string bare = replaced(digits, ",", "");
  const auto number = read_whole_text<int64_t>(bare);
  return number && grouped(*number) == digits ? bare : std::string(text);
}

std::string grouped(int64_t number) {
  return fmt::format("{}{}", number < 0 ? "-" : "",
                     fmt::group_digits(number < 0 ? 0 - static_cast<uint64_t>(number) : number));
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(number), noun, number == 1 ? "" : "s");
}

std::string roughly(double number) {
  const std::string short_form = fmt::format("{:.2g}", number);
  if (number >= 10 && number < 1e6) return grouped(std::llround(std::stod(short_form)));
  return replaced(replaced(replaced(short_form, "e+", "e"), "e0", "e"), "e-0", "e-");
}

std::string roughly_in_words(double number) {
  if (number < 995'000) return roughly(number);
  number /= 1e6;
  for (const char* unit : {"million", "billion", "trillion", "quadrillion"}) {
    if (number < 995) return roughly(number) + ' ' + unit;
    number /= 1000;
  }
  return "over a quintillion";
}

std::string duration_text(double seconds) {
  struct Unit {
    double from, seconds;
    const char* name;
  };
  constexpr double kDay = 86'400;
  constexpr double kYear = 365.25 * kDay;
  if (seconds >= 1000 * kYear) return roughly(seconds / kYear) + " years";
  for (const Unit unit : {Unit{2 * kYear, kYear, "years"}, Unit{2 * kDay, kDay, "days"},
                          Unit{7200, 3600, "hours"}, Unit{120, 60, "min"}, Unit{1, 1, "s"}}) {
    if (seconds >= unit.from) return three_digits(seconds / unit.seconds) + " " + unit.name;
  }
  return seconds < 0.9995e-3 ? three_digits(seconds * 1e6) + " us"
                             : three_digits(seconds * 1e3) + " ms";
}

std::string rate_text(double per_second) {
  for (const char* prefix : {"", "k", "M", "G", "T", "P", "E"}) {
    if (per_second < 999.5) return fmt::format("{} {}/s", three_digits(per_second), prefix);
    per_second /= 1000;
  }
  return roughly(per_second * 1e21) + " /s";
}

}  // namespace slimelab::host
