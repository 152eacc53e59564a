#include "reference/reference.hpp"

#include <algorithm>
#include <random>

#include "reference/hit.hpp"

namespace slimelab::host::reference {
namespace {

/// Adds the hits of one stencil in one world, testing each chunk once.
void add_hits(const Region& region, const Stencil& stencil, uint32_t index, int64_t seed, Rule rule,
              std::vector<Hit>& found) {
  const int64_t width = region.width + stencil.width - 1;
  const int64_t height = region.height + stencil.height - 1;
  const bool worth_a_map =
      static_cast<double>(width) * height < area(region) * stencil.cells.size();
  std::vector<uint8_t> map(worth_a_map ? width * height : 0);
  for (size_t i = 0; i < map.size(); ++i) {
    map[i] = is_slime(seed, region.x0 + i % width, region.z0 + i / width, rule);
  }
  for (int64_t row = 0; row < region.height; ++row) {
    for (int64_t column = 0; column < region.width; ++column) {
      const auto x = static_cast<int32_t>(region.x0 + column);
      const auto z = static_cast<int32_t>(region.z0 + row);
      int32_t sum = 0;
      if (worth_a_map) {
        for (const Cell& c : stencil.cells) {
          sum += c.weight * map[(row + c.dz) * width + column + c.dx];
        }
      } else {
        sum = score(stencil, seed, x, z, rule);
      }
      if (sum >= stencil.threshold) found.push_back({seed, x, z, sum, index});
    }
  }
}

// Bedrock's generator makes its first output of the words 0, 1 and 397 of its state.
using Twister = std::mt19937;

uint32_t first_word(int64_t x, int64_t z) {
  return static_cast<uint32_t>(x * 0x1F1F1F1F ^ z);
}

uint32_t next_word(uint32_t word, uint32_t index) {
  return uint32_t{Twister::initialization_multiplier} * (word ^ word >> 30) + index;
}

bool gives_slime(uint32_t first, uint32_t far) {
  const uint32_t mixed = (first & 0x80000000) | (next_word(first, 1) & 0x7FFFFFFF);
  uint32_t value = far ^ mixed >> 1 ^ (mixed % 2 != 0 ? Twister::xor_mask : 0);
  value ^= value >> Twister::tempering_u;
  value ^= value << Twister::tempering_s & Twister::tempering_b;
  value ^= value << Twister::tempering_t & Twister::tempering_c;
  return (value ^ value >> Twister::tempering_l) % 10 == 0;
}

/// Each word waits for the one before, so the chunks go side by side.
void test_bedrock_row(int64_t x, int64_t z, std::span<uint8_t> chunks) {
  std::vector<uint32_t> words(chunks.size());
  for (int64_t i = 0; i < std::ssize(words); ++i) words[i] = first_word(x + i, z);
  for (uint32_t index = 1; index <= Twister::shift_size; ++index) {
    for (uint32_t& word : words) word = next_word(word, index);
  }
  for (int64_t i = 0; i < std::ssize(words); ++i)
    chunks[i] = gives_slime(first_word(x + i, z), words[i]);
}

}  // namespace

void test_row(int64_t seed, int64_t x, int64_t z, Rule rule, std::span<uint8_t> chunks) {
  if (rule.is_bedrock) return test_bedrock_row(x, z, chunks);
  for (uint8_t& chunk : chunks) chunk = is_slime(seed, x++, z, rule);
}

bool is_slime_in_bedrock(int64_t x, int64_t z) {
  uint32_t word = first_word(x, z);
  for (uint32_t index = 1; index <= Twister::shift_size; ++index) word = next_word(word, index);
  return gives_slime(first_word(x, z), word);
}

std::vector<Point> group_at(int64_t seed, int64_t x, int64_t z, Rule rule) {
  if (!is_slime(seed, x, z, rule)) return {};
  std::vector<Point> group = {{x, z}};
  for (size_t next = 0; next < group.size(); ++next) {
    for (const Point step : {Point{-1, 0}, Point{0, -1}, Point{1, 0}, Point{0, 1}}) {
      const Point chunk{group[next].x + step.x, group[next].z + step.z};
      if (std::ranges::count(group, chunk) != 0 || !is_slime(seed, chunk.x, chunk.z, rule))
        continue;
      if (std::pair(chunk.x, chunk.z) < std::pair(x, z)) return {};
      group.push_back(chunk);
    }
  }
  return group;
}

std::vector<Hit> hits(const Query& query) {
  std::vector<Hit> found;
  for (uint64_t i = 0; i < query.seeds.size(); ++i) {
    for (uint32_t s = 0; s < query.stencils.size(); ++s) {
      add_hits(query.region, query.stencils[s], s, query.seeds[i], query.rule(), found);
    }
  }
  std::sort(found.begin(), found.end(), hit_before);
  return found;
}

}  // namespace slimelab::host::reference
