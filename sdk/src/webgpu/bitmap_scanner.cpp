#include "slimelab/webgpu/bitmap_scanner.hpp"

#include "bitmap.wgsl.hpp"
#include "marks.wgsl.hpp"
#include "pages.wgsl.hpp"
#include "slimelab/bedrock.hpp"

namespace slimelab::webgpu {
namespace {

using bitmap::Tile;

// As the shaders have them.
constexpr uint32_t kExactRows = 8, kPagedRows = 32, kPageBits = 12;
constexpr uint32_t kBitmapBinding = 3, kMarksBinding = 5;

constexpr uint32_t kPages = 1U << (32 - kPageBits);
constexpr uint32_t kSlots = 65'535;  // several times what the largest tile needs

/// Columns that lie so far apart have nearly the same keys.
constexpr int64_t kColumnPeriod = 255;

/// Whether the region has so many chunks for each key of its pages that they are worth filling.
bool is_worth_pages(const Query& query) {
  const double keys = 1.0 * std::min(query.region.width + query.stencil().width, kColumnPeriod) *
                      (query.region.height + (2 << kPageBits));
  return query.rule().is_bedrock && query.anchors() > 2 * keys;
}

uint64_t words_for(const Tile& tile, const bitmap::Layout& layout) {
  return uint64_t{tile.layers() + (layout.with_repeats() ? 1 : 0)} * tile.sheet_words();
}

/// A driver may end a thread that reads past a buffer's end, even if it has no use for the word.
uint64_t words_with_margin(const Tile& tile, const bitmap::Layout& layout) {
  return words_for(tile, layout) +
         uint64_t{tile.window.rows + BitmapScanner::kSpareRows} * tile.pitch() +
         BitmapScanner::kThreads;
}

/// Each comes at least once.
Words pages_under(const Tile& tile) {
  const int64_t top = tile.z.start >> kPageBits;
  const int64_t bottom = tile.z.at(0, tile.rows() * bitmap::kWordHeight + 64) >> kPageBits;
  Words pages;
  for (int64_t dx = 0; dx < tile.seed_columns() * int64_t{bitmap::kWordWidth}; ++dx) {
    const auto page_of = [&](int64_t column) {
      return bedrock_key(tile.x.start + column, 0) >> kPageBits;
    };
    if (dx >= kColumnPeriod && page_of(dx) == page_of(dx - kColumnPeriod)) continue;
    for (int64_t z = top; z <= bottom; ++z) pages.push_back(page_of(dx) ^ (z & (kPages - 1)));
  }
  return pages;
}

}  // namespace

void BitmapScanner::begin(const Query& query, const Options& options, const bitmap::Layout& layout,
                          std::string_view shader, std::vector<Buffer> buffers) {
  is_filled_.assign(is_worth_pages(query) ? kPages : 0, false);
  filled_ = 0;
  std::string whole =
      std::string("const REPEATS = ") + (layout.with_repeats() ? "true;\n" : "false;\n");
  whole.append(shaders::bitmap)
      .append(shaders::marks)
      .append(is_filled_.empty() ? "" : shaders::pages)
      .append(shader);
  buffers.insert(buffers.begin(),
                 {{0}, {is_filled_.empty() ? 0 : kPages + uint64_t{kSlots} * kThreads}, {0}});
  Scanner::begin(query, options, layout, whole, std::move(buffers));
}

bool BitmapScanner::fits(const Tile& tile) const {
  return words_with_margin(tile, layout()) <= most_words();
}

void BitmapScanner::draw(const Tile& tile) {
  reserve(kBitmapBinding, words_with_margin(tile, layout()));
  const uint32_t across = ceil_div(tile.columns(), kThreads);
  if (layout().with_repeats()) return dispatch("draw_repeats", {across, tile.rows(), 1});
  if (is_filled_.empty())
    return dispatch("draw_exact", {across, ceil_div(tile.rows(), kExactRows), 1});
  fill_pages(tile);
  dispatch("draw_from_pages", {across, ceil_div(tile.rows(), kPagedRows), 1});
}

void BitmapScanner::clear_marks(const Tile& tile) {
  reserve(kMarksBinding, std::max(words_for(tile, layout()) / 4, 1 + kAlwaysRoom));
  dispatch("reset_marks", {1, 1, 1}, {0});
}

void BitmapScanner::mark_all() {
  dispatch("reset_marks", {1, 1, 1}, {UINT32_MAX});
}

std::array<uint32_t, 3> BitmapScanner::grid_for_marks(const Tile& tile) {
  constexpr uint32_t kEnough = 8192;  // workgroups, to keep any card evenly busy
  return {std::min(ceil_div(tile.layers() * tile.sheet_words(), kThreads), kEnough), 1, 1};
}

void BitmapScanner::fill_pages(const Tile& tile) {
  Words pages = pages_under(tile);
  if (filled_ + pages.size() > kSlots) {
    is_filled_.assign(kPages, false);
    filled_ = 0;
  }
  std::erase_if(pages, [&](uint32_t page) {
    const bool was_filled = is_filled_[page];
    is_filled_[page] = true;
    return was_filled;
  });
  if (pages.empty()) return;
  const auto count = static_cast<uint32_t>(pages.size());
  dispatch("fill_pages", {count, 1, 1}, {attach(pages), filled_});
  filled_ += count;
}

bool BitmapScanner::is_drawn_as_slime(int64_t seed, int64_t x, int64_t z) const {
  if (query().rule().is_bedrock) return is_bedrock_slime(bedrock_key(x, z));
  if (!layout().with_repeats()) return is_slime(seed, x, z, query().salt());
  return is_multiple_of_ten(first_draw(chunk_state(seed, x, z), query().salt()));
}

}  // namespace slimelab::webgpu
