#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace slimelab::host {

using Json = nlohmann::json;

/// JSON text. Bytes that are not UTF-8, as a file name may have, become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace slimelab::host
