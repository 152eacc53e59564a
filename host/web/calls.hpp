// What the page can ask of the engine. page/protocol.ts has the fields of each call and its reply.
// Seeds are text in both, as a double would lose digits.
#pragma once

#include <string>
#include <string_view>

#include "base/errors.hpp"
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

// saves.cpp
Reply read_dropped_save(const Call& call);

// searches.cpp
Reply estimate_search(const Call& call);
Reply advance_search(const Call& call);
Reply outline_row(const Call& call);
Reply export_rows(const Call& call);

// scanners.cpp
Reply run_parts(const Call& call);

Json json_of(const Message& message);
Json json_of(const Notes& notes);

inline int64_t seed_in(const Json& text) {
  return std::stoll(text.get<std::string>());
}

}  // namespace slimelab::host::web
