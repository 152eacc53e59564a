// Text between the encodings that files come in, UTF-8 and the UTF-16 of Java, and made safe to
// show.
#pragma once

#include <string>
#include <string_view>

namespace slimelab::host {

/// UTF-8 from a file's bytes, which are UTF-8 or start with a byte order mark. Lines end in '\n'.
std::string decode(const std::string& bytes, const std::string& source);

bool is_utf8(std::string_view text);

/// What is not UTF-8 becomes U+FFFD.
std::u16string utf16(std::string_view text);

// A stranger's text, made safe to show. Control characters could steer a terminal, and the marks of
// writing direction could make a line read as another.

/// With a space for each such character but '\n', and U+FFFD for what is not UTF-8.
std::string printable(std::string_view text);

/// The same, with a space for '\n' too.
std::string one_line(std::string_view text);

/// With each such character but '\n' as \uXXXX, which JSON and YAML read in a quoted text.
std::string with_escapes(std::string_view text);

}  // namespace slimelab::host
