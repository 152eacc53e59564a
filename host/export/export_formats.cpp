#include "export/export_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "export/schematics.hpp"
#include "export/site_picture.hpp"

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
  throw BadInput(
      fmt::format("cannot export {}: the name must end in .txt (Xaero's Minimap), .points "
                  "(VoxelMap), .litematic, .mcfunction, .csv, .png or .svg",
                  in_quotes(file.string())));
}

}  // namespace slimelab::host
