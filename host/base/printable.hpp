// A stranger's text, made safe to show. Control characters could steer a terminal, and the marks of
// writing direction could make a line read as another.
#pragma once

#include <string>
#include <string_view>

namespace slimelab::host {

/// With a space for each such character but '\n', and U+FFFD for what is not UTF-8.
std::string printable(std::string_view text);

/// The same, with a space for '\n' too.
std::string one_line(std::string_view text);

/// With each such character but '\n' as \uXXXX, which JSON and YAML read in a quoted text.
std::string with_escapes(std::string_view text);

}  // namespace slimelab::host
