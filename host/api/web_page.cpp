#include "api/web_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "experiment/keys.hpp"
#include "os/system.hpp"

namespace slimelab::host {
namespace {

constexpr std::string_view kStart = R"(name="slimelab-start" content=")";

/// Only numbers and words of our own go into it, so nothing needs an escape.
std::string address_of(const Question& question, const Value& flags, const Game& game) {
  std::string address =
      question.rule.is_bedrock ? "edition=bedrock" : fmt::format("seed={}", question.seeds[0]);
  if (question.rule.salt != kDefaultSalt)
    address += fmt::format("&slime-salt={}", question.rule.salt);
  if (question.terrain) address += "&game-version=" + question.terrain->version.text();
  if (question.terrain && question.terrain->has_large_biomes) address += "&large-biomes=true";

  if (question.terrain && question.terrain->only_biome)
    address += fmt::format("&biome={}", name_of(*question.terrain->only_biome));
  for (const char* key : {"simulation-distance", "spawn-range", "despawn-range", "slime-height"}) {
    if (const Value* value = game.facts.find(key))
      address += fmt::format("&{}={}", key, try_number(value->text()).value_or(0));
  }
  const Point block = question.center_block.value_or(
      Point{question.center.x * kBlocksPerChunk, question.center.z * kBlocksPerChunk});
  constexpr double kViewPixels = 700;
  const auto side = static_cast<double>(std::max(question.region.width, question.region.height) *
                                        kBlocksPerChunk);
  const int zoom = std::min(std::ilogb(kViewPixels / side), 0);
  address += fmt::format("&player={0},{1}&view={0},{1},{2}", block.x, block.z, zoom);

  for (const Value& flag : flags.items) {
    if (flag.key == "pattern" || flag.key == "n" ||
        std::ranges::count(keys_of({Group::kFarm}), flag.key, &Key::name) != 0)
      flag.fail("a page opens at a place; draw patterns and choose masks on the page itself");
  }
  return address;
}

}  // namespace

std::string web_page_at(const Question& question, const Value& flags, const Game& game) {
  if (question.seeds.size() > 1) throw BadInput("a page shows one world; give one seed");
  const std::string address = replaced(address_of(question, flags, game), "&", "&amp;");
  const fs::path file = installation_root() / "web/slimelab.html";
  if (!exists(file))
    throw std::runtime_error(fmt::format("there is no {}; ./dev web builds it", file.string()));
  std::string page = read_file(file, 16 * kMebibyte);
  const size_t start = page.find(kStart);
  if (start == std::string::npos) throw std::runtime_error(file.string() + " is damaged");
  return page.insert(start + kStart.size(), address);
}

}  // namespace slimelab::host
