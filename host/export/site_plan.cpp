#include "export/site_plan.hpp"

#include "base/numbers.hpp"
#include "reference/reference.hpp"

namespace slimelab::host {
namespace {

Region blocks_of(const Region& chunks) {
  return {chunks.x0 * kBlocksPerChunk, chunks.z0 * kBlocksPerChunk, chunks.width * kBlocksPerChunk,
          chunks.height * kBlocksPerChunk};
}

}  // namespace

std::vector<Patch> patches_of(const Region& blocks,
                              const std::function<int(int64_t, int64_t)>& kind_at) {
  std::vector<Patch> patches;
  std::map<std::array<int64_t, 4>, size_t>
      growing;  // by the run that would extend it: x, z, width and kind
  for (int64_t z = blocks.z0; z < blocks.z0 + blocks.height; ++z) {
    for (int64_t x = blocks.x0, width = 0; x < blocks.x0 + blocks.width; x += width) {
      const int kind = kind_at(x, z);
      for (width = 1; x + width < blocks.x0 + blocks.width && kind_at(x + width, z) == kind;)
        ++width;
      if (kind == 0) continue;
      const auto above = growing.extract({x, z, width, kind});
      if (!above) patches.push_back({{x, z, width, 0}, kind});
      const size_t index = above ? above.mapped() : patches.size() - 1;
      ++patches[index].blocks.height;
      growing[{x, z + 1, width, kind}] = index;
    }
  }
  return patches;
}

SitePlan::SitePlan(const Question& question, const Row& row, std::string name)
    : question_(question), row_(row), name_(std::move(name)), site_(site_of(question, row)) {
  const auto [stencil, corner] = question.stencil_of(row);
  chunks_ = {corner.x, corner.z, stencil.width, stencil.height};
  is_counted_.resize(static_cast<size_t>(stencil.width) * stencil.height);
  for (const Cell& cell : stencil.cells)
    is_counted_[cell.dz * stencil.width + cell.dx] = cell.weight > 0;
  for (int64_t cell = 0; cell < std::ssize(is_counted_); ++cell)
    is_slime_.push_back(reference::is_slime(row.seed, corner.x + cell % stencil.width,
                                            corner.z + cell / stencil.width, question.rule));

  if (question.terrain && !question.spans_all_worlds())
    biomes_.emplace(row.seed, *question.terrain);
}

std::string SitePlan::score_text() const {
  return question_.farm() ? "score " + grouped(row_.score) : question_.name_of(row_);
}

Region SitePlan::blocks() const {
  return grown(blocks_of(chunks_), 1);
}

bool SitePlan::covers(const Block& block) const {
  const Point chunk{chunk_of(block.x), chunk_of(block.z)};
  if (!contains(chunks_, chunk.x, chunk.z)) return false;
  const FarmGoal* farm = question_.farm();
  if (farm != nullptr && farm->mask.floors) return site_.is_in_range(block);
  if (farm != nullptr && farm->mask.ring) {
    const SpawnRing ring{farm->mask.ring->inner, farm->mask.ring->outer,
                         static_cast<int>(site_.stand.y - block.y)};
    return ring.holds(block.x - site_.stand.x, block.z - site_.stand.z);
  }
  return is_counted_[(chunk.z - chunks_.z0) * chunks_.width + chunk.x - chunks_.x0];
}

bool SitePlan::is_slime(Point chunk) const {
  if (!contains(chunks_, chunk.x, chunk.z))
    return reference::is_slime(site_.seed, chunk.x, chunk.z, site_.rule);
  return is_slime_[(chunk.z - chunks_.z0) * chunks_.width + chunk.x - chunks_.x0];
}

std::optional<Biome> SitePlan::biome_at(const Block& block) const {
  if (!biomes_) return std::nullopt;
  const auto [layer, is_new] = layers_.try_emplace({chunk_of(block.x), block.y, chunk_of(block.z)});
  if (is_new) layer->second = biomes_->layer(chunk_of(block.x), block.y, chunk_of(block.z));
  return layer->second[block_in_chunk(block.x, block.z)];
}

std::vector<Point> SitePlan::slime_chunks() const {
  std::vector<Point> chunks;
  for (int64_t cell = 0; cell < std::ssize(is_slime_); ++cell) {
    if (is_slime_[cell] && is_counted_[cell])
      chunks.push_back({chunks_.x0 + cell % chunks_.width, chunks_.z0 + cell / chunks_.width});
  }
  return chunks;
}

std::vector<std::pair<int64_t, Patch>> SitePlan::build() const {
  std::vector<std::pair<int64_t, Patch>> layers;
  for (const int32_t y : site_.floors) {
    const auto material = [&](int64_t x, int64_t z) {
      if (covers({x, y, z}))
        return is_slime({chunk_of(x), chunk_of(z)}) &&
                       slime_percent(biome_at({x, y, z}).value_or(Biome::kSurface)) > 0
                   ? kFloor
                   : kAir;
      const bool is_beside = covers({x - 1, y, z}) || covers({x + 1, y, z}) ||
                             covers({x, y, z - 1}) || covers({x, y, z + 1});
      return y == site_.floors[0] && is_beside ? kOutline : kAir;
    };
    for (const Patch& patch : patches_of(blocks(), material)) layers.emplace_back(y - 1, patch);
  }
  layers.emplace_back(site_.stand.y - 1, Patch{{site_.stand.x, site_.stand.z, 1, 1}, kMarker});
  return layers;
}

}  // namespace slimelab::host
