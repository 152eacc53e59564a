#include "slimelab/webgpu/anchor_scanner.hpp"

#include "anchors.wgsl.hpp"

namespace slimelab::webgpu {

bitmap::Layout AnchorScanner::layout_for(const Query& query, double seconds) {
  const double chance = hit_chance(query.stencil(), query.stencil().threshold);
  return {listing(query), {{}, bitmap::kWordBits * seconds, chance, 0}, kTiles, false};
}

void AnchorScanner::begin(const Query& query, const Options& options, double seconds,
                          std::string_view shader) {
  Words cells = {static_cast<uint32_t>(query.stencil().cells.size())};
  for (const auto& [dx, dz, weight] : query.stencil().cells)
    cells.insert(cells.end(), {static_cast<uint32_t>(dx), static_cast<uint32_t>(dz),
                               static_cast<uint32_t>(weight)});
  Scanner::begin(query, options, layout_for(query, seconds),
                 std::string(shaders::anchors).append(shader), {{cells.size(), cells}});
}

void AnchorScanner::search(const bitmap::Tile& tile, int32_t /*threshold*/) {
  dispatch("scan_tile", {ceil_div(tile.columns(), 4U), tile.anchor_rows(), 1});
}

}  // namespace slimelab::webgpu
