#include "experiment/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

/// The items of a list have its location and its key.
Value value_at(const SourceLocation& location, const std::string& key, const SettingValue& given) {
  Value value{.location = location, .key = key};
  if (const auto* text = std::get_if<std::string>(&given.content())) {
    value.kind = Value::Kind::kText;
    value.scalar = *text;
  } else if (const auto* list = std::get_if<SettingValue::List>(&given.content())) {
    value.kind = Value::Kind::kList;
    for (const SettingValue& item : *list) value.items.push_back(value_at(location, key, item));
  } else {
    value.kind = Value::Kind::kMap;
    value.items = value_of(*std::get<SettingValue::Map>(given.content())).items;
  }
  return value;
}

[[noreturn]] void refuse_as_too_long(const SourceLocation& location, const std::string& name) {
  location.refuse("{} has more values than the limit of {}", name, grouped(kMostOnAxis));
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
    typed.location.refuse(
        "{} is no rising range for {}; write one as 1..8, as 2..20+3 to add, or as 1..64*2 to "
        "multiply",
        in_quotes(text), name);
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
  typed.location.refuse(
      "{} takes a list, and {} looks like one number; write a number without commas, as in 1500 or "
      "1_500, and a list with spaces, as in '1, 500'",
      name, in_quotes(typed.text));
}

}  // namespace

const std::string& Value::text() const {
  if (kind == Kind::kNull) {
    refuse(
        "{} has no value; put it in quotes if it is null, ~ or starts with '#', which begins a "
        "comment in YAML",
        key);
  }
  if (!is_text()) refuse("{} takes one value, not a {}", key, is_map() ? "map" : "list");
  return scalar;
}

int64_t Value::integer(int64_t least, int64_t most) const {
  return parse_integer(location, name(), text(), least, most);
}

double Value::seconds() const {
  const auto number = try_number(text());
  if (number && *number >= 0) return *number;
  refuse("{} must be seconds, such as 10 or 0.3, not {}", name(), in_quotes(text()));
}

std::string Value::choice(const std::vector<std::string>& choices) const {
  return parse_choice(location, name(), text(), choices);
}

std::vector<Value> Value::list() const {
  if (!is_list()) return {*this};
  if (items.empty()) refuse("the list under {} is empty", key);
  return items;
}

void Value::expect_keys(const std::vector<std::string>& known) const {
  if (!is_map()) {
    refuse("expected keys with values here, such as '{}: ...' (with a space after ':')",
           known.front());
  }
  for (const Value& item : items) {
    if (std::ranges::find(known, item.key) != known.end()) continue;
    if (item.kind == Kind::kNull && try_number(item.key)) {
      item.fail("a comma ends a value here; write numbers without commas, as in 1000 or 1_000");
    }
    if (item.key.find(':') != std::string::npos)
      item.refuse("{} needs a space after the ':'", in_quotes(item.key));
    item.refuse("unknown key {}; {}", in_quotes(item.key), suggestion(item.key, known));
  }
}

const Value* Value::find(std::string_view name) const {
  if (!is_map()) return nullptr;
  return first_where(items, [&](const Value& item) { return item.key == name; });
}

const Value& Value::at(std::string_view name) const {
  const Value* found = find(name);
  if (found == nullptr) refuse("'{}' is missing", name);
  return *found;
}

void Value::set(Value item) {
  std::erase_if(items, [&](const Value& old) { return old.key == item.key; });
  items.push_back(std::move(item));
}

void Value::mark_as_override() {
  is_override = true;
  for (Value& item : items) item.mark_as_override();
}

void Value::mark_as_experiment_file() {
  location.is_experiment_file = true;
  for (Value& item : items) item.mark_as_experiment_file();
}

std::string canonical_key(std::string_view typed) {
  return replaced(replaced(lower(trim(typed)), "_", "-"), "centre", "center");
}

Value value_of(const Settings& settings) {
  Value map{.kind = Value::Kind::kMap};
  for (const auto& [key, given, origin] : settings) {
    Value item =
        value_at({origin.empty() ? key : origin, 0, canonical_key(key)}, canonical_key(key), given);
    if (map.find(item.key) != nullptr) item.refuse("the key '{}' is repeated", key);
    map.items.push_back(std::move(item));
  }
  return map;
}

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
      refuse_commas(item.line(), setting.name());
    for (std::string& number : numbers_on_axis(item.line(), setting.name())) {
      item.scalar = std::move(number);
      values.push_back(item);
    }
    if (values.size() > kMostOnAxis) refuse_as_too_long(setting.location, setting.name());
  }
  return values;
}

}  // namespace slimelab::host
