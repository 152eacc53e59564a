// Between the encodings that files come in, UTF-8, and the UTF-16 of Java.
#pragma once

#include <string>
#include <string_view>

namespace slimelab::host {

/// UTF-8 from a file's bytes, which are UTF-8 or start with a byte order mark. Lines end in '\n'.
std::string decode(const std::string& bytes, const std::string& source);

bool is_utf8(std::string_view text);

/// What is not UTF-8 becomes U+FFFD.
std::u16string utf16(std::string_view text);

}  // namespace slimelab::host
