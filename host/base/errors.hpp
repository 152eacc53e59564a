// The host's own errors, beside those that leave the library.
#pragma once

#include <stdexcept>
#include <string>

#include <fmt/format.h>

#include "slimelab/lab/errors.hpp"

namespace slimelab::host {

/// A key for a message, which each front spells in its own way. A switch has the value "true".
inline std::string key_ref(std::string_view key, std::string_view value = "") {
  return Phrase::naming(key, value);
}

/// A key as a word of the sentence: "radius must be ...". Only a front with labels replaces it.
inline std::string key_word(std::string_view key) {
  return Phrase::mentioning(key, "", key);
}

/// The same for the words that stand for one of its values: "the mask spawn".
inline std::string key_words(std::string_view key, std::string_view value, std::string_view words) {
  return Phrase::mentioning(key, value, words);
}

using Notes = std::vector<Message>;

inline Message warning(const std::string& cause, const std::string& remedy = "") {
  Message message(cause, remedy);
  message.level = Message::Level::kWarning;
  return message;
}

inline Message error_note(const std::string& cause) {
  Message message(cause);
  message.level = Message::Level::kError;
  return message;
}

/// Throws BadInput with that cause, and no remedy.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
  throw BadInput(fmt::format(cause, std::forward<Arguments>(arguments)...));
}

/// Where the user wrote something: a file and a line, or a setting.
struct SourceLocation {
  std::string source{};
  int line = 0;
  std::string key{};
  bool is_experiment_file = false;

  /// The message, as one about this place.
  Message place(Message message) const {
    message.source = source;
    message.line = line;
    message.key = key;
    message.is_of_experiment_file = is_experiment_file;
    return message;
  }

  template <class... Arguments>
  [[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    throw BadInput(place(fmt::format(cause, std::forward<Arguments>(arguments)...)));
  }
};

struct BadInputAt : BadInput {
  BadInputAt(const SourceLocation& location, const std::string& cause,
             const std::string& remedy = "")
      : BadInput(location.place({cause, remedy})) {}
};

/// A plugin crashed, hung or reported a failure. It costs that scanner's result and nothing else.
struct ScannerError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The time of `stop-after` is up. It ends a search as Interrupted does, but not the experiment.
struct OutOfTime : std::runtime_error {
  OutOfTime() : std::runtime_error("the time is up") {}
};

/// A scanner cannot run on this machine.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The same, though its device is there: the user may be able to mend this.
struct Unusable : Unavailable {
  using Unavailable::Unavailable;
};

}  // namespace slimelab::host
