// server.properties, in the form of Java's Properties.
#pragma once

#include <map>
#include <string>

namespace slimelab::host {

using Properties = std::map<std::string, std::string>;

Properties parse_properties(const std::string& text);

inline bool are_of_bedrock(const Properties& properties) {
  return properties.contains("server-portv6") || properties.contains("tick-distance");
}

}  // namespace slimelab::host
