#include "experiment/value.hpp"

#include <fmt/format.h>

#include <algorithm>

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

}  // namespace

const std::string& Value::text() const {
  if (kind == Kind::kNull) {
    fail(
        fmt::format("{} has no value; put it in quotes if it is null, ~ or starts with '#', which "
                    "begins a comment in YAML",
                    key));
  }
  if (!is_text()) fail(fmt::format("{} takes one value, not a {}", key, is_map() ? "map" : "list"));
  return scalar;
}

int64_t Value::integer(int64_t least, int64_t most) const {
  return parse_integer(location, key, text(), least, most);
}

double Value::seconds() const {
  const auto number = try_number(text());
  if (number && *number >= 0) return *number;
  fail(fmt::format("{} must be seconds, such as 10 or 0.3, not {}", key, in_quotes(text())));
}

bool Value::boolean() const {
  return parse_boolean(location, key, text());
}

std::string Value::choice(const std::vector<std::string>& choices) const {
  return parse_choice(location, key, text(), choices);
}

std::vector<Value> Value::list() const {
  if (!is_list()) return {*this};
  if (items.empty()) fail(fmt::format("the list under {} is empty", key));
  return items;
}

void Value::expect_keys(const std::vector<std::string>& known) const {
  if (!is_map()) {
    fail(fmt::format("expected keys with values here, such as '{}: ...' (with a space after ':')",
                     known.front()));
  }
  for (const Value& item : items) {
    if (std::find(known.begin(), known.end(), item.key) != known.end()) continue;
    if (item.kind == Kind::kNull && try_number(item.key)) {
      item.fail("a comma ends a value here; write numbers without commas, as in 1000 or 1_000");
    }
    if (item.key.find(':') != std::string::npos) {
      item.fail(fmt::format("{} needs a space after the ':'", in_quotes(item.key)));
    }
    item.fail(fmt::format("unknown key {}; {}", in_quotes(item.key), suggestion(item.key, known)));
  }
}

const Value* Value::find(std::string_view name) const {
  if (!is_map()) return nullptr;
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const Value& item) { return item.key == name; });
  return found == items.end() ? nullptr : &*found;
}

const Value& Value::at(std::string_view name) const {
  const Value* found = find(name);
  if (found == nullptr) fail(fmt::format("'{}' is missing", name));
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
    if (map.find(item.key) != nullptr) item.fail(fmt::format("the key '{}' is repeated", key));
    map.items.push_back(std::move(item));
  }
  return map;
}

}  // namespace slimelab::host
