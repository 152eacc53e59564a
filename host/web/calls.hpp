// What the page can ask of the engine. page/protocol.ts has the fields of each call and its reply.
// Seeds are text in both, as a double would lose digits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "game/regions.hpp"
#include "present/json_output.hpp"

namespace slimelab::host::web {

using Json = OutputJson;

struct Call {
  Json fields;
  std::string_view bytes;
};

struct Reply {
  Json fields = Json::object();
  std::string bytes{};
};

// world.cpp
Reply describe_world(const Call& call);
Reply draw_slime(const Call& call);
Reply draw_biomes(const Call& call);
Reply score_block(const Call& call);

// odds.cpp
Reply keep_candidates(const Call& call);
Reply draw_odds(const Call& call);

// typed.cpp
Reply read_typed_place(const Call& call);
Reply read_typed_pattern(const Call& call);

// chunk_field.cpp
Reply read_typed_chunks(const Call& call);
Reply click_chunk(const Call& call);

// saves.cpp
Reply read_dropped_save(const Call& call);

// searches.cpp
Reply estimate_search(const Call& call);
Reply advance_search(const Call& call);

// rows.cpp
Reply outline_row(const Call& call);
Reply export_rows(const Call& call);

// scanners.cpp
Reply run_parts(const Call& call);
Reply resume_parts(const Call& call);

Json json_of(const Message& message);
Json json_of(const Notes& notes);

inline Json json_of(Point point) {
  return {{"x", point.x}, {"z", point.z}};
}

inline Json json_of(const Region& region) {
  return {{"x", region.x0}, {"z", region.z0}, {"width", region.width}, {"height", region.height}};
}

inline Point point_in(const Json& fields) {
  return {fields.at("x"), fields.at("z")};
}

template <class Item>
std::string bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

template <class Item>
std::vector<Item> items_in(std::string_view bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Item));
  return items;
}

inline int64_t seed_in(const Json& text) {
  return std::stoll(text.get<std::string>());
}

}  // namespace slimelab::host::web
