#include "experiment/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "base/lists.hpp"
#include "base/unicode.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kDeepestNesting = 16;

/// The limit on a document with its aliases spelt out, where a value counts as its text plus 100.
constexpr size_t kLargestDocument = 20'000'000;

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(const std::string& text, std::string source, bool is_ours)
      : text_(text), source_(std::move(source)), is_ours_(is_ours) {}

  Value take() { return root_ ? std::move(*root_) : Value{.location = {source_, 1}}; }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > 2) fail(mark, "a file holds one experiment, but another starts here");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.location = location_of(mark)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (is_ours_ && tag == "?" && follows_thousands_comma(mark, text)) {
      fail(mark,
           "a comma ends a value here; write numbers without commas, as in 1000 or 1_000, "
           "or put a space after the comma if two values are meant");
    }
    add({.kind = Value::Kind::kText,
         .location = location_of(mark),
         .scalar = text,
         .is_quoted = tag == "!"},
        anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) fail(mark, "this alias stands inside what it names");
    for (const Value& item : found->second.items) charge(item, open_.size() + 1);
    add(found->second, 0);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Value::Kind::kList, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Value::Kind::kMap, mark, anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Value value;
    YAML::anchor_t anchor;
    std::optional<Value> key{};
    std::set<std::string> keys{};
  };

  SourceLocation location_of(const YAML::Mark& mark) const { return {source_, mark.line + 1}; }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& cause) const {
    throw BadInputAt(location_of(mark), cause);
  }

  /// The "000" of [1,000].
  bool follows_thousands_comma(const YAML::Mark& mark, const std::string& text) const {
    const auto at = static_cast<size_t>(mark.pos);
    return text.size() == 3 && text[0] == '0' && std::isdigit(text[1] & 0xFF) && at >= 2 &&
           at < text_.size() && text_[at - 1] == ',' && std::isdigit(text_[at - 2] & 0xFF);
  }

  void charge_one(const Value& value, size_t depth) {
    size_ += value.scalar.size() + value.key.size() + 100;
    if (depth > kDeepestNesting)
      value.refuse("this is nested deeper than the limit of {}", kDeepestNesting);
    if (size_ > kLargestDocument) {
      value.fail("with its aliases spelt out, the file is over the limit of about 200,000 values");
    }
  }

  void charge(const Value& value, size_t depth) {
    charge_one(value, depth);
    for (const Value& item : value.items) charge(item, depth + 1);
  }

  void open(Value::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({{.kind = kind, .location = location_of(mark)}, anchor});
    charge_one(open_.back().value, open_.size());
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    add(std::move(closed.value), closed.anchor);
  }

  /// Items of a list go by the list's name in messages.
  void name(Value& value, const std::string& key) {
    value.key = key;
    size_ += key.size();
    if (!value.is_list()) return;
    for (Value& item : value.items) name(item, key);
  }

  void add(Value value, YAML::anchor_t anchor) {
    charge_one(value, open_.size());
    if (anchor != 0) anchored_[anchor] = value;
    if (open_.empty()) return add_root(std::move(value));

    Open& parent = open_.back();
    if (parent.value.is_list()) return parent.value.items.push_back(std::move(value));
    if (!parent.key) {
      if (is_ours_ && (!value.is_text() || value.scalar.size() > 100)) {
        value.fail(
            "a key must be a short word; put text that has ': ' or starts with '?' in quotes");
      }
      parent.key = std::move(value);
      return;
    }
    name(value, is_ours_ ? canonical_key(parent.key->scalar) : parent.key->scalar);
    value.location = parent.key->location;
    value.location.key = value.key;
    if (is_ours_ && !parent.keys.insert(value.key).second)
      value.refuse("the key {} is repeated", in_quotes(value.key));
    parent.value.items.push_back(std::move(value));
    parent.key.reset();
  }

  void add_root(Value value) {
    if (value.kind == Value::Kind::kNull) return;
    if (root_) value.fail("a file holds one experiment, but another starts here");
    root_ = std::move(value);
  }

  const std::string& text_;
  std::string source_;
  bool is_ours_;
  std::optional<Value> root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Value> anchored_;
  size_t size_ = 0;
  int documents_ = 0;
};

// yaml-cpp's emitter would turn some characters, such as U+10FFFF, into others.
std::string in_double_quotes(const Value& owner, const std::string& text) {
  if (!is_utf8(text)) {
    owner.refuse(
        "{} is not UTF-8, so it cannot be stored; type it in a UTF-8 terminal or, if it is a "
        "file's name, rename the file",
        in_quotes(text));
  }
  const std::string inside = with_escapes(replaced(replaced(text, "\\", "\\\\"), "\"", "\\\""));
  return '"' + replaced(replaced(inside, "\n", "\\n"), "\u00A0", "\\u00a0") + '"';
}

std::string flow_text(const Value& value);

std::string entry_text(const Value& item) {
  const bool is_word =
      !item.key.empty() && item.key != "null" && std::islower(item.key[0] & 0xFF) &&
      item.key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  return (is_word ? item.key : in_double_quotes(item, item.key)) + ": " + flow_text(item);
}

std::string flow_text(const Value& value) {
  if (value.is_text()) return in_double_quotes(value, value.scalar);
  const auto items = mapped(value.items, value.is_map() ? entry_text : flow_text);
  return value.is_list() ? '[' + joined(items, ", ") + ']' : '{' + joined(items, ", ") + '}';
}

Value tree_of(const std::string& text, const std::string& source, bool is_ours) {
  TreeBuilder builder(text, source, is_ours);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw BadInputAt({source, error.mark.line + 1}, "this is not valid YAML: " + error.msg);
  }
  return builder.take();
}

// Slips that YAML reads without complaint, or complains of in words that do not help.

constexpr size_t kNone = std::string::npos;

/// Where the line's comment starts.
size_t comment_start(const std::string& line) {
  char quote = '\0';
  for (size_t i = 0; i < line.size(); ++i) {
    const bool starts_word = i == 0 || std::string_view(" \t[{,").find(line[i - 1]) != kNone;
    if (quote != '\0') {
      if (line[i] == quote) quote = '\0';
      if (line[i] == '\\' && quote == '"') ++i;
    } else if (starts_word && (line[i] == '"' || line[i] == '\'')) {
      quote = line[i];
    } else if (starts_word && line[i] == '#') {
      return i;
    }
  }
  return kNone;
}

bool has_pattern_key(const std::string& code) {
  const std::string text = canonical_key(code);
  const auto keys = {"pattern:", "patterns:", "any-of:", "rows:"};
  return std::ranges::any_of(keys, [&](auto key) { return text.find(key) != kNone; });
}

bool opens_block(const std::string& code) {
  const size_t last = code.find_last_not_of("+-0123456789");
  return last != kNone && (code[last] == '|' || code[last] == '>');
}

bool looks_like_rows(const std::string& comment) {
  return comment.size() >= 2 && comment[1] != ' ' &&
         comment.find_first_not_of("#.?Xx/ ,]}") == kNone;
}

/// Refuses a tab in the indentation, and a pattern row that YAML would take for a comment.
void refuse_yaml_traps(const std::string& text, const std::string& source) {
  size_t pattern_indent = kNone;  // of the key whose value the line belongs to
  size_t header_indent = kNone;   // of the line that has just opened a literal block
  size_t block_indent = kNone;    // of that block's text
  std::istringstream stream(text);
  SourceLocation location{source, 1};
  for (std::string line; std::getline(stream, line); ++location.line) {
    if (trim(line).empty()) continue;
    const size_t indent = line.find_first_not_of(' ');
    if (indent > header_indent) block_indent = indent;
    header_indent = kNone;
    if (indent >= block_indent) continue;
    block_indent = kNone;

    const size_t comment = comment_start(line);
    const std::string code = trim(line.substr(0, comment));
    if (!code.empty() && line[indent] == '\t') {
      throw BadInputAt(location,
                       "this line is indented with a tab, which YAML forbids; use spaces");
    }
    if (code.starts_with("\u00A0") || code.find(":\u00A0") != kNone ||
        code.starts_with("-\u00A0")) {
      throw BadInputAt(location,
                       "this line has a no-break space, as from a web page; type a plain space");
    }
    const bool continues =
        indent > pattern_indent || (indent == pattern_indent && code.starts_with('-'));
    if (!continues && !code.empty()) pattern_indent = has_pattern_key(code) ? indent : kNone;

    const bool in_pattern = continues || (!code.empty() && pattern_indent != kNone);
    if (in_pattern && comment != kNone && looks_like_rows(trim(line.substr(comment)))) {
      location.refuse(
          "YAML takes {} for a comment, so the pattern would lose it; put rows in quotes, or "
          "indent them alike under 'pattern: |'",
          in_quotes(trim(line.substr(comment))));
    }
    if (opens_block(code)) header_indent = indent;
  }
}

}  // namespace

Value parse_yaml(const std::string& text, const std::string& source) {
  refuse_yaml_traps(text, source);
  return tree_of(text, source, true);
}

Value parse_server_yaml(const std::string& text, const std::string& source) {
  return tree_of(text, source, false);
}

std::string yaml_text(const Value& settings) {
  std::string text;
  for (const Value& item : settings.items) text += entry_text(item) + '\n';
  return text.empty() ? "{}\n" : text;
}

}  // namespace slimelab::host
