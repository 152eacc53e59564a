// What a Lab is asked: the keys of an experiment file, which are also the command line's flags.
//
//   {{"seed", 0}, {"pattern", "2x2"}, {"center", {100, -40}}, {"count", true}}
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace slimelab {

struct Setting;
using Settings = std::vector<Setting>;

/// Text, a list or a map, as in YAML. A number or a bool stands for its text.
class SettingValue {
 public:
  using List = std::vector<SettingValue>;
  using Map = std::shared_ptr<const Settings>;
  using Content = std::variant<std::string, List, Map>;

  SettingValue(std::string text) : content_(std::move(text)) {}
  SettingValue(const char* text) : content_(text) {}
  SettingValue(const std::filesystem::path& path) : content_(path.string()) {}
  SettingValue(std::same_as<bool> auto on) : content_(on ? "true" : "false") {}
  template <std::integral Number>
  requires(!std::same_as<Number, bool>) SettingValue(Number number)
      : content_(std::to_string(number)) {}
  SettingValue(std::floating_point auto number) {
    std::array<char, 512> digits{};
    content_ = std::string(digits.data(),
                           std::to_chars(digits.data(), digits.data() + digits.size(),
                                         static_cast<double>(number), std::chars_format::fixed)
                               .ptr);
  }
  SettingValue(std::initializer_list<SettingValue> list) : content_(List(list)) {}
  template <class Item>
  SettingValue(const std::vector<Item>& items)
      : content_(std::in_place_type<List>, items.begin(), items.end()) {}

  static SettingValue list(List items);
  static SettingValue map(Settings items);

  const Content& content() const { return content_; }

 private:
  Content content_;
};

struct Setting {
  std::string key;  ///< '_' may stand for '-'
  SettingValue value;
  std::string origin{};  ///< what a message about it starts with; the key if this is empty
};

inline SettingValue SettingValue::list(List items) {
  SettingValue value("");
  value.content_ = std::move(items);
  return value;
}

inline SettingValue SettingValue::map(Settings items) {
  SettingValue value("");
  value.content_ = std::make_shared<const Settings>(std::move(items));
  return value;
}

}  // namespace slimelab
