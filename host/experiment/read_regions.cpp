#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.hpp"
#include "experiment/readers.hpp"
#include "experiment/value.hpp"
#include "game/place.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kPatternRadius = 5000;
constexpr int64_t kFarmRadius = 1000;

constexpr std::array<std::string_view, 9> kRegionFields = {
    "x0", "z0", "width", "height", "center", "center-block", "radius", "radius-blocks", "world"};

bool is_rectangle_field(const Value& field) {
  return std::ranges::count(std::span(kRegionFields).first(4), field.key) > 0;
}

/// Whether one region cannot have both fields.
bool clash(const Value& a, const Value& b) {
  const auto sets_extent = [](const Value& v) {
    return v.key.starts_with("radius") || v.key == "world";
  };
  const auto sets_center = [](const Value& v) { return v.key.starts_with("center"); };
  return is_rectangle_field(a) != is_rectangle_field(b) || (sets_extent(a) && sets_extent(b)) ||
         (sets_center(a) && sets_center(b));
}

Value fields_of(const Value& region) {
  if (region.is_map()) {
    region.expect_keys({kRegionFields.begin(), kRegionFields.end()});
    return region;
  }
  region.choice({"world"});
  const Value world{Value::Kind::kText, region.location, "world", "true"};
  return {.kind = Value::Kind::kMap, .location = region.location, .items = {world}};
}

std::vector<std::string> coordinates_of(const Value& center) {
  std::vector<std::string> words;
  for (const Value& item : center.list()) {
    for (std::string& word : split(item.text(), ", \t()[]")) words.push_back(std::move(word));
  }
  if (words.size() != 2) {
    center.refuse(
        "{} takes two numbers, as X,Z, with no height and no commas between thousands; it has {}",
        center.name(), words.size());
  }
  return words;
}

int64_t block_coordinate(const Value& center, const std::string& word) {
  if (center.key == "center-block") {
    if (const auto block = block_at(try_number(word))) return *block;  // the game shows a fraction
    center.refuse("{} is not a block coordinate", in_quotes(word));
  }
  if (word.find('.') != std::string::npos && try_number(word)) {
    center.refuse("{} is in whole chunks, but {} looks like a block coordinate; give those as {}",
                  center.name(), in_quotes(word), key_word("center-block"));
  }
  return kBlocksPerChunk *
         parse_integer(center.location, center.name(), word, INT32_MIN, INT32_MAX);
}

/// The block that `center-block` names, or the north-west block of the chunk that `center` names.
Point read_center_block(const Value& fields) {
  const Value* center = fields.find("center") ? fields.find("center") : fields.find("center-block");
  if (center == nullptr) return {};
  if (center->is_text() && center->key == "center-block") return parse_place(center->line());
  if (center->is_text() && pasted_place(center->line())) {
    center->refuse("{} takes two numbers, as X,Z in chunks; give a place from the game as {}",
                   center->name(), key_word("center-block"));
  }
  const std::vector<std::string> words = coordinates_of(*center);
  return {block_coordinate(*center, words[0]), block_coordinate(*center, words[1])};
}

Region rectangle_of(const Value& fields) {
  for (const char* key : {"x0", "z0", "width", "height"}) {
    if (fields.find(key) != nullptr) continue;
    fields.items[0].refuse("a rectangle needs {}, {}, {} and {}, but {} is missing", key_word("x0"),
                           key_word("z0"), key_word("width"), key_word("height"), key_word(key));
  }
  return {fields.at("x0").integer(INT32_MIN, INT32_MAX),
          fields.at("z0").integer(INT32_MIN, INT32_MAX),
          fields.at("width").integer(1, kInt32Plane.width),
          fields.at("height").integer(1, kInt32Plane.height)};
}

int64_t radius_of(const Value& fields, const Question& question) {
  if (const Value* chunks = fields.find("radius")) return chunks->integer(0, INT32_MAX);
  if (const Value* blocks = fields.find("radius-blocks")) {
    return ceil_div(blocks->integer(0, INT32_MAX), kBlocksPerChunk);
  }
  return question.farm() ? kFarmRadius : kPatternRadius;
}

std::string rounding_note(const Region& region) {
  const auto blocks = [](int64_t first, int64_t chunks) {
    return fmt::format("{} to {}", first * kBlocksPerChunk, (first + chunks) * kBlocksPerChunk - 1);
  };
  return fmt::format("The region is rounded out to whole chunks: blocks x {}, z {}.",
                     blocks(region.x0, region.width), blocks(region.z0, region.height));
}

std::string hint_of_blocks(Point center) {
  const bool looks_like_blocks = !contains(kWorld, center.x, center.z) &&
                                 contains(kWorld, chunk_of(center.x), chunk_of(center.z));
  return looks_like_blocks ? " Its centre looks like block coordinates: give those as " +
                                 key_ref("center-block") + '.'
                           : "";
}

/// Where the smallest of its stencils lies inside the world.
Region anchors_in_world(const Question& question) {
  const Region box = question.footprint(false);
  return shifted(world_anchors(box.width, box.height), -box.x0, -box.z0);
}

void end_at_border(const SourceLocation& location, Question& question, Reading reading) {
  if (covers(kWorld, question.reach())) return;
  question.region = intersection(question.region, anchors_in_world(question));
  question.ends_at_border = true;
  if (area(question.region) == 0) {
    throw BadInputAt(location,
                     fmt::format("{} inside the world border, which is at chunks -1,874,999 and "
                                 "1,874,998.{}",
                                 question.farm() ? "no farm of that region lies wholly"
                                                 : "nothing in that region lies",
                                 hint_of_blocks(question.center)),
                     "A rectangle from " + key_ref("x0") + " may lie beyond it.");
  }
  reading.notes.emplace_back("The region ends at the world border.");
}

SourceLocation location_of_region(const Value& fields) {
  return fields.items.empty() ? fields.location : fields.items.back().location;
}

void check_reach(const SourceLocation& location, const Question& question, Reading reading) {
  const Region reach = question.reach();
  if (!question.fits_int32()) {
    location.refuse(
        "the region overflows int32: with the stencil it reaches from chunk {},{} to {},{}{}; make "
        "it smaller",
        reach.x0, reach.z0, reach.x0 + reach.width - 1, reach.z0 + reach.height - 1,
        question.shape() ? ", and shapes need 64 chunks more" : "");
  }
  if (covers(kWorld, reach)) return;
  reading.notes.push_back(location.place(
      warning("the region leaves the world, which ends at chunks -1,874,999 and 1,874,998." +
              hint_of_blocks(question.center))));
}

}  // namespace

std::vector<Value> overlay_regions(std::vector<Value> regions, const Value& layer) {
  if (const Value* listed = layer.find("region")) {
    regions.clear();
    for (const Value& region : listed->list()) regions.push_back(fields_of(region));
  }
  std::vector<Value> fields;
  for (const std::string_view name : kRegionFields) {
    if (const Value* field = layer.find(name)) fields.push_back(*field);
  }
  for (Value& region : regions) {
    for (const Value& field : fields) {
      std::erase_if(region.items, [&](const Value& old) { return clash(field, old); });
    }
    for (const Value& field : fields) region.set(field);
  }
  return regions;
}

std::vector<Value> sweep_radii(const std::vector<Value>& regions) {
  std::vector<Value> swept;
  for (const Value& region : regions) {
    const Value* radius = region.find(region.find("radius") ? "radius" : "radius-blocks");
    if (radius == nullptr) swept.push_back(region);
    for (Value& one : radius ? along_axis(*radius) : std::vector<Value>()) {
      one.key = radius->key;
      swept.emplace_back(region).items[radius - region.items.data()] = std::move(one);
    }
    if (swept.size() > kMostOnAxis) break;  // the limit of cases refuses it
  }
  return swept;
}

void read_region(const Value& given, const Game& game, DraftQuestion& draft) {
  Value& fields = draft.region = given;
  std::erase_if(fields.items, [](const Value& v) { return v.key == "world" && !v.boolean(); });
  for (const Value& a : fields.items) {
    for (const Value& b : fields.items) {
      if (&a < &b && clash(a, b)) b.refuse("give either {} or {}", a.name(), b.name());
    }
  }

  Question& question = draft.question;
  const SourceLocation location = location_of_region(fields);
  const bool is_where_seen = fields.items.empty() && draft.corner && question.seeds.size() > 1;
  const bool has_own_center =
      game.center &&
      (is_where_seen || std::ranges::any_of(fields.items, std::bind_front(clash, *game.center)));
  if (game.center && !has_own_center) fields.items.insert(fields.items.begin(), *game.center);
  const Point block = read_center_block(fields);
  question.center = {chunk_of(block.x), chunk_of(block.z)};
  question.center_block = fields.find("center-block") ? std::optional(block) : std::nullopt;
  question.world = fields.find("world") != nullptr;
  if (question.world) {
    question.region = anchors_in_world(question);
    if (question.farm() && fields.items.size() == 1) question.center = middle_of(question.region);
    if (!contains(kWorld, question.center.x, question.center.z)) {
      throw BadInputAt(
          location,
          "the centre lies outside the world" +
              (fields.find("center") ? "; give blocks as " + key_word("center-block") : ""));
    }
    return;
  }
  if (!fields.items.empty() && is_rectangle_field(fields.items[0])) {
    question.region = rectangle_of(fields);
  } else if (is_where_seen) {
    question.region = square_around(*draft.corner, 0);  // which seeds have these very chunks?
  } else {
    question.region = square_around(question.center, radius_of(fields, question));
  }
  question.center = middle_of(question.region);
}

void fit_in_world(DraftQuestion& draft, Reading reading) {
  Question& question = draft.question;
  const Value& fields = draft.region;
  if (question.world) return;
  const SourceLocation location = location_of_region(fields);
  const bool is_view = reading.inputs.command == "map" || reading.inputs.command == "recover";
  if (is_view || fields.find("x0")) return check_reach(location, question, reading);
  end_at_border(location, question, reading);
  const Value* center = fields.find("center-block");
  if (fields.find("radius-blocks") || (center && !center->is_from_save))
    reading.notes.push_back(rounding_note(question.region));
}

}  // namespace slimelab::host
