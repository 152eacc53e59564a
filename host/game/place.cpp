#include "game/place.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"

namespace slimelab::host {

std::optional<int64_t> block_at(std::optional<double> coordinate) {
  if (!coordinate || !(std::abs(*coordinate) < 0x1p35)) return std::nullopt;
  return static_cast<int64_t>(std::floor(*coordinate));
}

std::optional<Block> pasted_block(const Line& typed) {
  std::vector<std::string> words = split(lower(typed.text), " \t/");
  if (words.size() > 3 && words[0] == "execute" && words[1] == "in") {
    if (words[2] != "minecraft:overworld") {
      throw BadInputAt(
          typed.location,
          "that place is in " + in_quotes(words[2]) + ", and slime chunks are in the overworld" +
              (words[2] == "minecraft:the_nether" ? "; its x and z are 8 times as much there"
                                                  : ""));
    }
    words.erase(words.begin(), words.begin() + 4);
  }
  const auto starts_with = [&](auto... choices) {
    return !words.empty() && ((words[0] == choices) || ...);
  };
  const bool is_labelled = starts_with("tp", "teleport", "xyz:", "block:");
  if (is_labelled) words.erase(words.begin());
  if (is_labelled && starts_with("@s", "@p")) words.erase(words.begin());
  if (words.size() < 3 || (words.size() > 3 && !is_labelled)) return std::nullopt;

  // F3 writes a fraction as the computer's language does.
  const auto read = [&](size_t index) {
    return block_at(try_number(replaced(words[index], ",", is_labelled ? "." : "?")));
  };
  const auto x = read(0);
  const auto y = read(1);
  const auto z = read(2);
  return x && y && z ? std::optional(Block{*x, *y, *z}) : std::nullopt;
}

}  // namespace slimelab::host
