// JSON, for the few files that read or write it. It is slow to compile, so no header includes this.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "record/record.hpp"

namespace slimelab::host {

using Json = nlohmann::json;

/// JSON text. Bytes that are not UTF-8, as a file name may have, become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// For what reads a stored file.
inline void require(bool holds, const char* damage) {
  if (!holds) throw std::invalid_argument(damage);
}

/// What `read` makes of a stored file. It may throw std::invalid_argument for damage.
template <class Read>
auto read_json(const std::string& text, const std::string& source, Read read) try {
  return read(Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > 16) throw std::invalid_argument("it is nested too deeply");
    return true;
  }));
} catch (const Json::exception& error) {
  throw BadInput(source + " is damaged: " + error.what());
} catch (const std::invalid_argument& error) {
  throw BadInput(source + " is damaged: " + error.what());
}

void to_json(Json& json, const Manifest& manifest);
void from_json(const Json& json, Manifest& manifest);

}  // namespace slimelab::host
