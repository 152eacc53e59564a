// A setting as the user wrote it, in YAML or as a flag. Every scalar stays text until the code that
// knows its meaning reads it, so that no seed or row is ever taken for a number.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "slimelab/lab/settings.hpp"

namespace slimelab::host {

struct Value {
  enum class Kind { kNull, kText, kList, kMap };

  Kind kind = Kind::kNull;
  SourceLocation location{};
  std::string key{};  ///< the name that it stands under, in lower case and with '-' for '_'
  std::string scalar{};
  std::vector<Value> items{};  ///< of a list or a map
  bool is_override = false;    ///< from a flag that overrides the experiment file
  bool is_from_save = false;
  bool is_quoted = false;

  bool is_text() const { return kind == Kind::kText; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_map() const { return kind == Kind::kMap; }

  /// Its key, for a message.
  std::string name() const { return key_word(key); }

  [[noreturn]] void fail(const std::string& cause, const std::string& remedy = "") const {
    throw BadInputAt(location, cause, remedy);
  }

  template <class... Arguments>
  [[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    location.refuse(cause, std::forward<Arguments>(arguments)...);
  }

  // Each of these fails, with the location and the cause, if the value is of another form.
  const std::string& text() const;
  Line line() const { return {location, text()}; }
  int64_t integer(int64_t least, int64_t most) const;
  double seconds() const;  ///< with a fraction or without
  bool boolean() const { return parse_boolean(location, name(), text()); }

  std::string choice(const std::vector<std::string>& choices) const;

  /// The items of a list, which must have some. Any other value stands for a list of one.
  std::vector<Value> list() const;

  /// Fails unless this is a map with no keys but these.
  void expect_keys(const std::vector<std::string>& known) const;

  /// The item of a map, or null.
  const Value* find(std::string_view name) const;
  const Value& at(std::string_view name) const;

  /// Whether a map has that switch, and it is true.
  bool is_on(std::string_view name) const { return find(name) != nullptr && at(name).boolean(); }

  /// Adds an item to a map, in place of one with the same key.
  void set(Value item);
  void set(const std::string& name, const std::string& text) { set({Kind::kText, {}, name, text}); }

  void mark_as_override();

  /// Messages about it then spell keys as an experiment file does.
  void mark_as_experiment_file();
};

std::string canonical_key(std::string_view typed);

/// A caller's settings as a map. Throws BadInput for a key that is repeated.
Value value_of(const Settings& settings);

// An axis is a setting with several values: a list, "1,3,5", or a range such as "1..8", "2..20+3"
// or "1..64*2".

inline constexpr size_t kMostOnAxis = 1000;

/// The numbers in a text, each as text. `name` is what a message calls the setting.
std::vector<std::string> numbers_on_axis(const Line& typed, const std::string& name);

/// A value for each number that a setting holds.
std::vector<Value> along_axis(const Value& setting);

}  // namespace slimelab::host
