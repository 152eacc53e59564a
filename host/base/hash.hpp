#pragma once

#include <string>
#include <string_view>

namespace slimelab::host {

/// XXH3 with 128 bits, in hex, as xxh128sum prints it.
std::string hash_of(std::string_view bytes);

}  // namespace slimelab::host
