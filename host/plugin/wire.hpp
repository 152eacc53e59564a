// Messages as bytes. Both ends come from one build, so this is no stable format.
#pragma once

#include <string>

#include "plugin/messages.hpp"

namespace slimelab::host {

std::string encode(const Request& request);
std::string encode(const Reply& reply);

Request decode_request(std::string_view bytes);

/// Bytes that make no sense give a Failure.
Reply decode_reply(std::string_view bytes);

}  // namespace slimelab::host
