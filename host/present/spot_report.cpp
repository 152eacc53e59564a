#include "present/spot_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/numbers.hpp"
#include "draw/table.hpp"
#include "present/json_output.hpp"

namespace slimelab::host {
namespace {

std::string block_text(const Block& block) {
  return fmt::format("{},{},{}", block.x, block.y, block.z);
}

std::string spawn_text(const Spot& spot) {
  if (!spot.can_spawn()) return "no: " + joined(spot.obstacles, "; ");
  return spot.percent == 100 ? "yes" : fmt::format("yes, at {}% of the usual rate", spot.percent);
}

std::string nearest_text(const Spot& spot) {
  if (spot.can_spawn()) return "";
  if (!spot.nearest)
    return fmt::format("none within {} blocks", grouped(Spawning::kFarthest * kBlocksPerChunk));
  const auto [x, y, z] = *spot.nearest;
  return fmt::format(
      "{} ({} away)", block_text(*spot.nearest),
      counted(std::llround(std::hypot(x - spot.block.x, y - spot.block.y, z - spot.block.z)),
              "block"));
}

OutputJson columns_of(const Spot& spot) {
  return {{"seed", std::to_string(spot.seed)},
          {"block_x", spot.block.x},
          {"block_y", spot.block.y},
          {"block_z", spot.block.z},
          {"slime", spot.is_slime_chunk ? 1 : 0},
          {"biome", spot.biome.empty() ? OutputJson() : OutputJson(spot.biome)}};
}

void print_spots_as_json(std::ostream& out, const std::vector<Spot>& spots) {
  OutputJson rows = OutputJson::array();
  for (const Spot& spot : spots) {
    OutputJson& row = rows.emplace_back(columns_of(spot));
    row["can_spawn"] = spot.can_spawn();
    row["why_not"] = spot.obstacles;
    row["nearest"] = spot.nearest ? OutputJson{{"block_x", spot.nearest->x},
                                               {"block_y", spot.nearest->y},
                                               {"block_z", spot.nearest->z}}
                                  : OutputJson();
  }
  out << output_text({{"blocks", rows}}) << '\n';
}

void print_spots_as_csv(std::ostream& out, const std::vector<Spot>& spots) {
  out << "seed,block_x,block_y,block_z,slime,biome\n";
  for (const Spot& spot : spots)
    out << fmt::format("{},{},{:d},{}\n", spot.seed, block_text(spot.block), spot.is_slime_chunk,
                       spot.biome);
}

void print_spots_as_table(std::ostream& out, const std::vector<Spot>& spots) {
  const bool has_seeds = spots.front().seed != spots.back().seed;
  Table table{{{"seed", true},
               {"block"},
               {"chunk"},
               {"slime chunk"},
               {"biome"},
               {"can a slime spawn?"},
               {"nearest block where one can"}}};
  for (const Spot& spot : spots) {
    table.rows.push_back({has_seeds ? std::to_string(spot.seed) : "", block_text(spot.block),
                          fmt::format("{},{}", chunk_of(spot.block.x), chunk_of(spot.block.z)),
                          spot.is_slime_chunk ? "yes" : "no", spot.biome, spawn_text(spot),
                          nearest_text(spot)});
  }
  table.drop_empty_columns();
  table.print(out);
  out << '\n';
}

}  // namespace

void SpotReport::print(std::ostream& out, const std::string& format, const Context& context) const {
  (format == "json"  ? print_spots_as_json
   : format == "csv" ? print_spots_as_csv
                     : print_spots_as_table)(out, spots);
  for (const std::string& line : footnotes()) {
    if (format == "table") out << line << '\n';
    if (format != "table") note(context, line);
  }
}

std::vector<std::string> SpotReport::footnotes() const {
  std::vector<std::string> lines = {fmt::format("The answers are for Minecraft {} Edition.",
                                                rule.is_bedrock ? "Bedrock" : "Java"),
                                    "A slime also needs a floor and room. Swamps have slimes of "
                                    "their own at y 51 to 69, in any chunk."};
  if (why_none)
    lines.push_back(fmt::format("No slime can spawn anywhere in this world: {}.", *why_none));
  if (!knows_biomes)
    lines.emplace_back(
        "Biomes are not checked: mushroom fields and the deep dark spawn no slimes.");
  return lines;
}

}  // namespace slimelab::host
