#include "export/export_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/text.hpp"
#include "draw/chunk_map.hpp"
#include "export/site_plan.hpp"
#include "game/nbt.hpp"

namespace slimelab::host {
namespace {

SitePlan plan_of(const Exported& exported) {
  return {exported.question, exported.rows[0], exported.label()};
}

/// A line for each row in the first one's world, from its name and the player's place.
template <class Spell>
std::string waypoints(const Exported& exported, Spell spell) {
  std::string text;
  size_t number = 0;
  for (const Row& row : exported.rows) {
    if (row.seed == exported.rows[0].seed)
      text += spell(fmt::format("{} {}", exported.label(), ++number),
                    site_of(exported.question, row).stand);
  }
  return text;
}

std::string for_xaero(const Exported& exported) {
  return "#waypoint:name:initials:x:y:z:color:disabled:type:set:rotate_on_tp:tp_yaw:visibility_"
         "type:destination\n" +
         waypoints(exported, [](const std::string& name, const Block& at) {
           return fmt::format(
               "waypoint:{}:S:{}:{}:{}:10:false:0:gui.xaero_default:false:0:0:false\n",
               replaced(replaced(name, "§", "?"), ":", "§§"), at.x, at.y, at.z);
         });
}

std::string for_voxelmap(const Exported& exported) {
  return waypoints(exported, [](const std::string& name, const Block& at) {
    return fmt::format(
        "name:{},x:{},z:{},y:{},enabled:true,red:0.0,green:1.0,blue:0.0,suffix:,world:,dimensions:"
        "overworld#\n",
        replaced(replaced(replaced(name, "~", "-"), ",", "~comma~"), ":", "~colon~"), at.x, at.z,
        at.y);
  });
}

std::string chunk_list(const Exported& exported) {
  std::string text = fmt::format("x,z,min_block_x,min_block_z,max_block_x,max_block_z{}\n",
                                 exported.is_partial ? ",search" : "");
  for (const auto [x, z] : plan_of(exported).slime_chunks())
    text += fmt::format("{},{},{},{},{},{}{}\n", x, z, 16 * x, 16 * z, 16 * x + 15, 16 * z + 15,
                        exported.is_partial ? ",partial" : "");
  return text;
}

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

/// For Litematica. Its origin is the block at which the player's feet are.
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

/// Commands for a data pack, in the world's own coordinates.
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

constexpr std::array<ExportFormat, 7> kExportFormats = {{
    {".txt", false, for_xaero},
    {".points", false, for_voxelmap},
    {".litematic", true, [](const Exported& exported) { return litematic_of(plan_of(exported)); }},
    {".mcfunction", true, [](const Exported& exported) { return commands_of(plan_of(exported)); }},
    {".csv", true, chunk_list},
    {".png", true, [](const Exported& exported) { return picture_of(plan_of(exported)).png(); }},
    {".svg", true, [](const Exported& exported) { return picture_of(plan_of(exported)).svg(); }},
}};

}  // namespace

const ExportFormat& export_format(const fs::path& file) {
  const auto found =
      std::ranges::find(kExportFormats, lower(file.extension().string()), &ExportFormat::extension);
  if (found != kExportFormats.end()) return *found;
  refuse(
      "cannot export {}: the name must end in .txt (Xaero's Minimap), .points (VoxelMap), "
      ".litematic, .mcfunction, .csv, .png or .svg",
      in_quotes(file.string()));
}

}  // namespace slimelab::host
