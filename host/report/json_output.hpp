// JSON for `--format json`. Its fields stay in the order in which they are given.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/printable.hpp"

namespace slimelab::host {

using OutputJson = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file name may have, become U+FFFD.
inline std::string output_text(const OutputJson& json) {
  return with_escapes(json.dump(1, ' ', false, OutputJson::error_handler_t::replace));
}

}  // namespace slimelab::host
