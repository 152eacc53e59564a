#include "export/site_plan.hpp"

#include <fmt/format.h>

#include <set>

#include "base/numbers.hpp"
#include "draw/chunk_map.hpp"

namespace slimelab::host {
namespace {

constexpr Colour kGround = 0xF1F3F1, kCovered = 0xDFE8F3, kSlimeOutside = 0xA7D7A0,
                 kSlimeCovered = 0x2F9E44;
constexpr double kLongestSide = 640, kLeft = 84, kTop = 84, kKeyLine = 18;

/// Only biomes with fewer slimes have one.
Colour tint_of(Biome biome) {
  switch (biome) {
    case Biome::kDeepDark: return 0x0B1F33;
    case Biome::kMushroomFields: return 0xB5179E;
    case Biome::kSulfurCaves: return 0xE6C200;
    case Biome::kDripstoneCaves: return 0x9C6644;
    default: return 0x1C7ED6;
  }
}

Colour halfway(Colour a, Colour b) {
  return (a >> 1 & 0x7F7F7F) + (b >> 1 & 0x7F7F7F);
}

/// Where the blocks lie in the picture.
struct BlockFrame {
  Region view;
  double scale = std::max(
      1.0, std::floor(kLongestSide / static_cast<double>(std::max(view.width, view.height))));

  double x(double block) const { return kLeft + (block - view.x0) * scale; }
  double y(double block) const { return kTop + (block - view.z0) * scale; }
  double right() const { return x(view.x0 + view.width); }
  double bottom() const { return y(view.z0 + view.height); }
  Box box(const Region& blocks, Colour colour) const {
    return {x(blocks.x0), y(blocks.z0), blocks.width * scale, blocks.height * scale, colour};
  }
};

/// Returns the biomes that it has tinted.
std::set<Biome> draw_ground(Picture& picture, const BlockFrame& frame, const SitePlan& plan) {
  std::set<Biome> tinted;
  const auto colour_at = [&](int64_t x, int64_t z) {
    const Block block{x, plan.site().floors[0], z};
    Colour colour = plan.is_slime({chunk_of(x), chunk_of(z)})
                        ? (plan.covers(block) ? kSlimeCovered : kSlimeOutside)
                    : plan.covers(block) ? kCovered
                                         : kGround;
    if (const auto biome = plan.biome_at(block); biome && slime_percent(*biome) < 100)
      colour = halfway(colour, tint_of(*tinted.insert(*biome).first));
    return colour == kGround ? 0 : static_cast<int>(colour);
  };
  picture.add(frame.box(frame.view, kGround));
  for (const Patch& patch : patches_of(frame.view, colour_at))
    picture.add(frame.box(patch.blocks, patch.kind));
  return tinted;
}

void draw_axes(Picture& picture, const BlockFrame& frame) {
  const Region& view = frame.view;
  const int64_t step = kBlocksPerChunk * round_step(64 / frame.scale / kBlocksPerChunk);
  for (int64_t x = view.x0; x < view.x0 + view.width; ++x) {
    if (x % step != 0) continue;
    picture.add(Label{frame.x(x), kTop - 11, std::to_string(x), Label::kMiddle});
    picture.add(Stroke{frame.x(x), kTop - 4, frame.x(x), kTop, colour::kInk});
  }
  for (int64_t z = view.z0; z < view.z0 + view.height; ++z) {
    if (z % step != 0) continue;
    picture.add(Label{kLeft - 8, frame.y(z), std::to_string(z), Label::kEnd});
    picture.add(Stroke{kLeft - 4, frame.y(z), kLeft, frame.y(z), colour::kInk});
  }
  picture.add(
      Label{(kLeft + frame.right()) / 2, kTop - 27, "block x (north is up)", Label::kMiddle});
  picture.add(Label{kLeft - 8, frame.bottom() + 12, "block z", Label::kEnd});
}

}  // namespace

Picture picture_of(const SitePlan& plan) {
  const Site& site = plan.site();
  const BlockFrame frame{grown(plan.blocks(), kBlocksPerChunk - 1)};
  Picture picture{
      std::max(frame.right() + 36, kLongestSide), 0,
      fmt::format("{}: {}, {}", plan.name(), world_text(site.seed, site.rule), plan.score_text())};
  const std::set<Biome> tinted = draw_ground(picture, frame, plan);
  draw_axes(picture, frame);
  picture.add(
      Ring{frame.x(site.stand.x + 0.5), frame.y(site.stand.z + 0.5), 0, 4, colour::kAccent});

  const bool has_biomes = plan.biome_at(site.stand).has_value();
  picture.add(Label{12, 16, picture.title});
  picture.add(Label{
      12, 32,
      fmt::format("Stand at {} {} {}. {}. The floor at y {}, {}.", site.stand.x, site.stand.y,
                  site.stand.z, counted(plan.slime_chunks().size(), "slime chunk"), site.floors[0],
                  has_biomes ? "with the biomes of " + plan.question().terrain.value().text()
                             : "with biomes not checked")});

  std::vector<std::pair<Colour, std::string>> key = {{kSlimeCovered, "slime chunk, counted"},
                                                     {kSlimeOutside, "slime chunk, outside"},
                                                     {kCovered, "in range, no slime"}};
  for (const Biome biome : tinted) {
    const int32_t percent = slime_percent(biome);
    key.emplace_back(halfway(kCovered, tint_of(biome)),
                     fmt::format("{}: {} slimes", name_of(biome),
                                 percent == 0 ? "no" : fmt::format("{}% of the", percent)));
  }
  for (size_t index = 0; index < key.size(); ++index) {
    const auto [line, column] = std::div(static_cast<int>(index), 3);
    const double x = 12 + column * 205;
    const double y = frame.bottom() + 32 + line * kKeyLine;
    picture.add(Box{x, y - 5, 10, 10, key[index].first});
    picture.add(Label{x + 14, y, key[index].second});
    picture.height = y + kKeyLine;
  }
  return picture;
}

}  // namespace slimelab::host
