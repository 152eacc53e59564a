// YAML to values and back.
#pragma once

#include <string>

#include "experiment/value.hpp"

namespace slimelab::host {

/// Reads one document. It refuses what yaml-cpp would let through or choke on: a repeated key, a
/// second document, an alias that holds itself, and nesting or aliases beyond the limits.
Value parse_yaml(const std::string& text, const std::string& source);

/// A server's file, in which keys stay as they are written, and may come again.
Value parse_server_yaml(const std::string& text, const std::string& source);

/// Text that parse_yaml() reads back to the same map. Throws BadInput for what is not UTF-8.
std::string yaml_text(const Value& settings);

}  // namespace slimelab::host
