#include "export/schematics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "draw/chunk_map.hpp"
#include "game/nbt.hpp"

namespace slimelab::host {
namespace {

/// Litematica loads older formats and refuses newer ones. These blocks have had their names
/// since 1.13.
constexpr GameVersion kOldestData{1, 13}, kFirstWithFormat6{1, 18};
constexpr int64_t kMostInAFill = 32'768;

Tag int_tag(std::string name, int64_t value, Tag::Type type = Tag::kInt) {
  return {.type = type, .name = std::move(name), .integer = value};
}

Tag text_tag(std::string name, std::string text, Tag::Type type = Tag::kString) {
  return {.type = type, .name = std::move(name), .text = std::move(text)};
}

Tag group_tag(std::string name, std::vector<Tag> items, Tag::Type type = Tag::kCompound) {
  return {.type = type, .name = std::move(name), .items = std::move(items)};
}

Tag xyz_tag(std::string name, const Block& block) {
  return group_tag(std::move(name),
                   {int_tag("x", block.x), int_tag("y", block.y), int_tag("z", block.z)});
}

/// Materials at two bits each, from the low end of big-endian longs.
class BlockStates {
 public:
  explicit BlockStates(const Block& size)
      : size_(size), bytes_(ceil_div<int64_t>(volume(), 32) * 8, '\0') {}

  int64_t volume() const { return size_.x * size_.y * size_.z; }
  int64_t solid_blocks() const { return solid_blocks_; }
  const std::string& bytes() const { return bytes_; }

  void set(const Block& at, int material) {
    static_assert(kMaterialNames.size() == 4);
    const int64_t index = (at.y * size_.z + at.z) * size_.x + at.x;
    char& byte = bytes_[index / 4 ^ 7];
    const int64_t shift = index % 4 * 2;
    solid_blocks_ += (byte >> shift & 3) == kAir ? 1 : 0;
    byte = static_cast<char>((byte & ~(3 << shift)) | material << shift);
  }

 private:
  Block size_;
  std::string bytes_;
  int64_t solid_blocks_ = 0;
};

std::string plan_text(const SitePlan& plan) {
  const Site& site = plan.site();
  return one_line(fmt::format("{}, {}; stand at {} {} {}", world_text(site.seed, site.rule),
                              plan.score_text(), site.stand.x, site.stand.y, site.stand.z));
}

}  // namespace

std::string litematic_of(const SitePlan& plan) {
  const Site& site = plan.site();
  const Region area = plan.blocks();
  const Block corner{area.x0, std::min<int64_t>(site.floors.front(), site.stand.y) - 1, area.z0};
  const Block size{area.width, std::max<int64_t>(site.floors.back(), site.stand.y) - corner.y,
                   area.height};
  BlockStates states(size);
  for (const auto& [y, patch] : plan.build()) {
    const Region& part = patch.blocks;
    for (int64_t i = 0; i < part.width * part.height; ++i)
      states.set(
          {part.x0 + i % part.width - corner.x, y - corner.y, part.z0 + i / part.width - corner.z},
          patch.kind);
  }

  Tag palette = group_tag("BlockStatePalette", {}, Tag::kList);
  for (const char* material : kMaterialNames)
    palette.items.push_back(group_tag("", {text_tag("Name", material)}));
  Tag region = group_tag(
      "Floors",
      {xyz_tag("Position",
               {corner.x - site.stand.x, corner.y - site.stand.y, corner.z - site.stand.z}),
       xyz_tag("Size", size), palette, text_tag("BlockStates", states.bytes(), Tag::kLongs)});
  for (const char* list : {"TileEntities", "Entities", "PendingBlockTicks", "PendingFluidTicks"})
    region.items.push_back(group_tag(list, {}, Tag::kList));

  const int64_t now =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  const Tag metadata = group_tag(
      "Metadata",
      {text_tag("Name", plan.name()), text_tag("Author", "slimelab"),
       text_tag("Description", plan_text(plan) + ", which is the origin"),
       int_tag("RegionCount", 1), int_tag("TotalVolume", states.volume()),
       int_tag("TotalBlocks", states.solid_blocks()), int_tag("TimeCreated", now, Tag::kLong),
       int_tag("TimeModified", now, Tag::kLong), xyz_tag("EnclosingSize", size)});
  const GameVersion data =
      std::clamp(plan.question().spawning.version, kOldestData, kFirstWithFormat6);
  return write_nbt(
      group_tag("", {int_tag("Version", data < kFirstWithFormat6 ? 5 : 6), int_tag("SubVersion", 1),
                     int_tag("MinecraftDataVersion", data.data_version()), metadata,
                     group_tag("Regions", {region})}));
}

std::string commands_of(const SitePlan& plan) {
  // A backslash at the end of a comment would join the next command to it, so the name comes first.
  std::string text = fmt::format(
      "# {}: {}.\n# Run it from there, so that the chunks are loaded. It replaces blocks, and digs "
      "nothing.\n",
      plan.name(), plan_text(plan));
  for (const auto& [y, patch] : plan.build()) {
    const Region& part = patch.blocks;
    const int64_t rows = kMostInAFill / part.width;
    for (int64_t z = part.z0, end = part.z0 + part.height; z < end; z += rows) {
      text += fmt::format("fill {} {} {} {} {} {} {}\n", part.x0, y, z, part.x0 + part.width - 1, y,
                          std::min(z + rows, end) - 1, kMaterialNames[patch.kind]);
    }
  }
  return text;
}

}  // namespace slimelab::host
