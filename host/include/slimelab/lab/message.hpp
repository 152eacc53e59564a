// What the library has to say, as values that each front words for its own user.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace slimelab {

/// How a front writes a key, with the value that is advised for it or an empty one.
using Spelling = std::function<std::string(const std::string& key, const std::string& value)>;

/// As an experiment file has it: `outer: 44`
inline std::string spell_for_file(const std::string& key, const std::string& value) {
  return '`' + key + (value.empty() ? ":" : ": ") + value + '`';
}

/// Text that may name keys.
struct Phrase {
  struct Piece {
    std::string text;  ///< or the value, if there is a key
    std::string key{};
    std::string words{};  ///< that stand for the key, unless a front has a label for it
  };
  std::vector<Piece> pieces;

  /// Stands for a key in the text that a phrase is made of.
  static std::string naming(std::string_view key, std::string_view value) {
    return std::string(kMark).append(key).append(kMark).append(value).append(kMark);
  }

  /// The same for a key that the sentence has its own words for.
  static std::string mentioning(std::string_view key, std::string_view value,
                                std::string_view words) {
    return naming(key, std::string(value).append(kWordsMark).append(words));
  }

  explicit Phrase(std::string_view text = {}) {
    const auto next = [&] {
      const size_t end = text.find(kMark);
      std::string before(text.substr(0, end));
      text.remove_prefix(end == std::string_view::npos ? text.size() : end + kMark.size());
      return before;
    };
    while (!text.empty()) {
      pieces.push_back({next()});
      const std::string key = next();
      if (key.empty()) continue;
      const std::string value = next();
      const size_t mark = value.find(kWordsMark);
      pieces.push_back({value.substr(0, mark), key,
                        mark == std::string::npos ? "" : value.substr(mark + kWordsMark.size())});
    }
  }

  std::string text(const Spelling& spelling = spell_for_file) const {
    std::string all;
    for (const auto& [text, key, words] : pieces)
      all += key.empty() ? text : words.empty() ? spelling(key, text) : words;
    return all;
  }

 private:
  static constexpr std::string_view kMark = "\xEF\xB7\x90";  // Unicode keeps U+FDD0 out of all text
  static constexpr std::string_view kWordsMark = "\xEF\xB7\x91";  // and U+FDD1
};

struct Message {
  enum class Level { kInfo, kWarning, kError };

  Level level = Level::kInfo;
  std::string key;     ///< the one at fault, or empty
  std::string source;  ///< the file, or the setting's origin, in which the fault lies
  int line = 0;
  bool is_of_experiment_file = false;  ///< its keys are then spelt as they are there
  Phrase cause, remedy;

  Message(const std::string& what, const std::string& what_to_do = "")
      : cause(what), remedy(what_to_do) {}
  Message(const char* what) : cause(what) {}

  /// "race.yaml:3: the cause; the remedy"
  std::string text(const Spelling& spelling = spell_for_file) const {
    const Spelling spell = is_of_experiment_file ? spell_for_file : spelling;
    std::string all =
        source.empty() ? "" : source + (line > 0 ? ':' + std::to_string(line) : "") + ": ";
    all += cause.text(spell);
    return remedy.pieces.empty() ? all
                                 : all + (all.ends_with('.') ? " " : "; ") + remedy.text(spell);
  }

  /// The same after "warning: " or "error: ", if it is one.
  std::string labelled(const Spelling& spelling = spell_for_file) const {
    return (level == Level::kWarning ? "warning: "
            : level == Level::kError ? "error: "
                                     : "") +
           text(spelling);
  }
};

}  // namespace slimelab
