#include "draw/chunk_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.hpp"
#include "reference/reference.hpp"

namespace slimelab::host {
namespace {

struct Look {
  std::string plain;
  int terminal_colour;
  Colour colour;
  const char* meaning;
  bool has_number = false;  ///< which is shown in colour too
};

/// Indexed by slime + 2 * covered.
const std::array<Look, 4> kLooks = {{{" .", 236, 0xF1F3F1, nullptr},
                                     {"++", 65, 0xA7D7A0, "slime outside"},
                                     {"::", 60, 0xCFDDF0, "covered, no slime"},
                                     {"##", 40, 0x2F9E44, "slime covered"}}};

/// What is sure has the looks of a plain map. The rest deepens with the odds, in another colour.
Look look_of_odds(double odds, const char* meaning = nullptr) {
  if (odds == 0 || odds == 1) {
    Look sure = kLooks[odds == 0 ? 0 : 3];
    sure.meaning = meaning;
    return sure;
  }
  Colour colour = 0;
  for (const int shift : {0, 8, 16}) {
    const double blend = std::lerp(0xFDF3D7 >> shift & 0xFF, 0xC77700 >> shift & 0xFF, odds);
    colour |= static_cast<Colour>(blend) << shift;
  }
  return {fmt::format("{:2}", std::clamp<int64_t>(std::llround(100 * odds), 1, 99)),
          odds < 0.5 ? 58 : 136, colour, meaning, true};
}

std::vector<Look> key_of(const ChunkMap& map) {
  if (map.odds.empty()) return {kLooks[3], kLooks[1], kLooks[2]};
  return {look_of_odds(1, "slime in all"), look_of_odds(0.75, "in 75% of them"),
          look_of_odds(0, "in none")};
}

/// The look of each chunk in view, row by row.
std::vector<Look> looks_of(const ChunkMap& map) {
  std::vector<Look> looks;
  for (const double odds : map.odds) looks.push_back(look_of_odds(odds));
  if (!looks.empty()) return looks;
  const Region& view = map.view;
  const std::vector<double> slime = map.slime();
  std::vector<size_t> kinds(slime.begin(), slime.end());
  for (const Cell& cell : map.stencil.cells) {
    const Point at{map.corner.x + cell.dx, map.corner.z + cell.dz};
    if (contains(view, at.x, at.z)) kinds[(at.z - view.z0) * view.width + at.x - view.x0] += 2;
  }
  for (const size_t kind : kinds) looks.push_back(kLooks[kind]);
  return looks;
}

int64_t widest_label(int64_t first, int64_t count) {
  return std::max(fmt::formatted_size("{}", first), fmt::formatted_size("{}", first + count - 1));
}

std::string painted(const Look& look, bool in_colour, const char* text = nullptr) {
  if (text == nullptr) text = in_colour && !look.has_number ? "  " : look.plain.c_str();
  if (!in_colour) return text;
  return fmt::format("\x1b[1;97;48;5;{}m{}\x1b[0m", look.terminal_colour, text);
}

void add_ring(Picture& picture, const SpawnRing& ring, double x, double y, double per_block) {
  for (const int radius : {ring.inner, ring.outer}) {
    if (radius <= ring.y_offset) continue;
    const double on_floor = std::sqrt(radius * radius - ring.y_offset * ring.y_offset) * per_block;
    picture.add(Ring{x, y, on_floor - 0.7, on_floor + 0.7, colour::kAccent});
  }
}

}  // namespace

std::vector<double> ChunkMap::slime() const {
  if (!odds.empty()) return odds;
  std::vector<double> all(view.width * view.height);
  for (int64_t i = 0; i < std::ssize(all); ++i)
    all[i] = reference::is_slime(seed, view.x0 + i % view.width, view.z0 + i / view.width, rule);
  return all;
}

std::string world_text(int64_t seed, Rule rule) {
  if (rule.is_bedrock) return "Bedrock Edition";
  return fmt::format("Seed {}{}", seed,
                     rule.is_default() ? "" : fmt::format(" with the salt {}", rule.salt));
}

ChunkMap map_of(const ChunkOdds& odds) {
  ChunkMap map{.view = odds.view(),
               .caption = fmt::format("The odds of slime in {}, in percent",
                                      counted(odds.seed_count(), "seed"))};
  for (int64_t z = map.view.z0; z < map.view.z0 + map.view.height; ++z) {
    for (int64_t x = map.view.x0; x < map.view.x0 + map.view.width; ++x)
      map.odds.push_back(odds.at({x, z}));
  }
  return map;
}

ChunkMap map_of(const Question& question, const Row& row) {
  const auto [stencil, corner] = question.stencil_of(row);
  ChunkMap map{.seed = row.seed, .rule = question.rule, .stencil = stencil, .corner = corner};
  map.caption = world_text(row.seed, question.rule) + ", " + question.caption_of(row);
  if (const FarmGoal* farm = question.farm()) {
    map.player = {row.block_x(), row.block_z()};
    map.ring = farm->ring_of(row);
  }
  const int64_t margin = map.player ? 2 : 5;
  map.view = {map.corner.x - margin, map.corner.z - margin,
              std::min(map.stencil.width, kLargestDrawing) + 2 * margin,
              std::min(map.stencil.height, kLargestDrawing) + 2 * margin};
  return map;
}

std::string terminal_map(const ChunkMap& map, bool in_colour) {
  const Region& view = map.view;
  const std::vector<Look> looks = looks_of(map);
  const int64_t gutter = std::max<int64_t>(widest_label(view.z0, view.height), 7);
  const int64_t step = round_step((widest_label(view.x0, view.width) + 3) / 2.0);

  std::string axis = fmt::format("{:>{}} ", "chunk x", gutter);
  for (int64_t column = 0; column < view.width; ++column) {
    if ((view.x0 + column) % step != 0) continue;
    axis.resize(gutter + 1 + 2 * column, ' ');
    axis += fmt::format("|{}", view.x0 + column);
  }
  std::string text = one_line(map.caption) + '\n' + axis + '\n';
  for (int64_t z = view.z0; z < view.z0 + view.height; ++z) {
    text += fmt::format("{:>{}} ", z, gutter);
    for (int64_t x = view.x0; x < view.x0 + view.width; ++x) {
      const bool has_player =
          map.player && chunk_of(map.player->x) == x && chunk_of(map.player->z) == z;
      text += painted(looks[(z - view.z0) * view.width + x - view.x0], in_colour,
                      has_player ? "@@" : nullptr);
    }
    text += '\n';
  }
  text += fmt::format("{:>{}} north is up", "chunk z", gutter);
  for (const Look& look : key_of(map)) {
    text += fmt::format("; {} {}", painted(look, in_colour), look.meaning);
  }
  return text + (map.player ? "; @@ you\n" : "\n");
}

Picture picture_of(const ChunkMap& map) {
  const Region& view = map.view;
  const double cell = std::clamp<int64_t>(336 / std::max(view.width, view.height), 4, 24);
  const double left = 14 + 7.0 * std::max<int64_t>(widest_label(view.z0, view.height), 6);
  const double top = 38;
  const auto x_of = [&](double chunk_x) { return left + (chunk_x - view.x0) * cell; };
  const auto y_of = [&](double chunk_z) { return top + (chunk_z - view.z0) * cell; };
  const double right = x_of(view.x0 + view.width);
  const double bottom = y_of(view.z0 + view.height);

  Picture picture{std::max(right + 24, 390.0), bottom + 44, map.caption};
  picture.add(Box{left, top, right - left, bottom - top, kLooks[0].colour});
  const std::vector<Look> looks = looks_of(map);
  const double gap =
      cell < 9 ? 0 : 1;  // without gaps a run of chunks is one box, which saves bytes
  for (int64_t i = 0; i < std::ssize(looks); ++i) {
    if (looks[i].colour == kLooks[0].colour) continue;
    const Point at{view.x0 + i % view.width, view.z0 + i / view.width};
    double width = cell - gap;
    for (; gap == 0 && (i + 1) % view.width != 0 && looks[i + 1].colour == looks[i].colour; ++i)
      width += cell;
    picture.add(Box{x_of(at.x), y_of(at.z), width, cell - gap, looks[i].colour});
  }

  const int64_t x_step = round_step((7.0 * widest_label(view.x0, view.width) + 12) / cell);
  for (int64_t x = view.x0; x < view.x0 + view.width; ++x) {
    if (x % x_step != 0) continue;
    picture.add(Label{x_of(x + 0.5), top - 11, std::to_string(x), Label::kMiddle});
    picture.add(Stroke{x_of(x + 0.5), top - 4, x_of(x + 0.5), top, colour::kInk});
  }
  for (int64_t z = view.z0; z < view.z0 + view.height; ++z) {
    if (z % round_step(20 / cell) != 0) continue;
    picture.add(Label{left - 6, y_of(z + 0.5), std::to_string(z), Label::kEnd});
  }
  picture.add(Label{(left + right) / 2, 10, "chunk x (north is up)", Label::kMiddle});
  picture.add(Label{left - 6, bottom + 10, "chunk z", Label::kEnd});
  double key_x = 8;
  for (const Look& look : key_of(map)) {
    picture.add(Box{key_x, bottom + 24, 10, 10, look.colour});
    picture.add(Label{key_x + 14, bottom + 29, look.meaning});
    key_x += 112;
  }

  if (map.player) {
    const double x = x_of((map.player->x + 0.5) / kBlocksPerChunk);
    const double y = y_of((map.player->z + 0.5) / kBlocksPerChunk);
    picture.add(Ring{x, y, 0, 3, colour::kAccent});
    if (map.ring) add_ring(picture, *map.ring, x, y, cell / kBlocksPerChunk);
  }
  return picture;
}

}  // namespace slimelab::host
