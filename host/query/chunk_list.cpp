#include "query/chunk_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/numbers.hpp"
#include "game/place.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kFarthestBlock = 30'000'000;

using ChunkWeights = std::map<std::pair<int64_t, int64_t>, int32_t>;  // by z and x

ListedChunks listed_chunks(const ChunkWeights& weights, bool were_blocks) {
  ListedChunks listed{{}, {INT64_MAX, weights.begin()->first.first}, were_blocks};
  for (const auto& [at, weight] : weights) listed.corner.x = std::min(listed.corner.x, at.second);
  Stencil& stencil = listed.stencil;
  for (const auto& [at, weight] : weights) {
    const Cell cell{static_cast<int32_t>(at.second - listed.corner.x),
                    static_cast<int32_t>(at.first - listed.corner.z), weight};
    stencil.cells.push_back(cell);
    stencil.width = std::max(stencil.width, cell.dx + 1);
    stencil.height = cell.dz + 1;
  }
  stencil.threshold = stencil.highest_score();
  return listed;
}

int64_t coordinate_of(const Sighting& seen, const char* name, const std::string& text) {
  if (text.empty())
    throw BadInputAt(seen.location,
                     fmt::format("{} is blank; fill it in, or remove the line", name));
  const auto block =
      seen.is_block ? block_at(try_number(text)) : std::nullopt;  // the game shows a fraction
  return parse_integer(seen.location, name, block ? std::to_string(*block) : text, -kFarthestBlock,
                       kFarthestBlock);
}

}  // namespace

ListedChunks chunks_of(const std::vector<Sighting>& sightings, const std::string& source) {
  std::vector<Point> places;
  bool are_blocks = false;
  for (const Sighting& seen : sightings) {
    if (seen.is_block != sightings[0].is_block) {
      throw BadInputAt(seen.location,
                       "the list mixes chunks and blocks; write each slime chunk as x,z and one "
                       "that is not as x,z,0, or each block as x,y,z");
    }
    const Point at{coordinate_of(seen, "a chunk's x", seen.x),
                   coordinate_of(seen, "a chunk's z", seen.z)};
    are_blocks = are_blocks || seen.is_block || !contains(kWorld, at.x, at.z);
    places.push_back(at);
  }
  ChunkWeights weights;
  for (size_t index = 0; index < places.size(); ++index) {
    const auto [x, z] = places[index];
    const int32_t weight = sightings[index].is_slime ? 1 : -1;
    const auto at = are_blocks ? std::pair(chunk_of(z), chunk_of(x)) : std::pair(z, x);
    if (weights.try_emplace(at, weight).first->second != weight)
      throw BadInputAt(sightings[index].location,
                       "this chunk is listed both as slime and as not slime");
  }
  if (weights.empty() || weights.size() > kMostCells)
    throw BadInputAt({source}, fmt::format("list from 1 to {} chunks", grouped(kMostCells)));
  return listed_chunks(weights, are_blocks);
}

std::optional<ListedChunks> ListedChunks::read_as_blocks() const {
  if (were_blocks) return std::nullopt;
  ChunkWeights weights;
  for (const Cell& cell : stencil.cells) {
    const std::pair at(chunk_of(corner.z + cell.dz), chunk_of(corner.x + cell.dx));
    if (weights.try_emplace(at, cell.weight).first->second != cell.weight) return std::nullopt;
  }
  return listed_chunks(weights, true);
}

}  // namespace slimelab::host
