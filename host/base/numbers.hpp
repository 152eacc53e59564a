// Numbers as people type and read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/errors.hpp"

namespace slimelab::host {

/// Reads "12", "-3", "1_000_000" or "1e6". `name` is what a message calls the number.
int64_t parse_integer(const SourceLocation& location, std::string_view name, std::string_view text,
                      int64_t least, int64_t most);

/// A finite number, with or without a fraction.
std::optional<double> try_number(std::string_view text);

/// "32000" for "32,000" or "32 000". Any other text stays as it is.
std::string ungrouped(std::string_view text);

/// "1,234,567"
std::string grouped(int64_t number);

/// "1 hit", "1,200 hits"
std::string counted(uint64_t number, std::string_view noun);

/// An estimate: "0.0042", "12", "14,000", "1.4e9".
std::string roughly(double number);

/// The same for a player, who may not know what 1.4e9 means: "1.4 billion".
std::string roughly_in_words(double number);

/// "12.3 ms", "4.50 s", "3.2 days"
std::string duration_text(double seconds);

/// Anchors a second: "220 G/s".
std::string rate_text(double per_second);

}  // namespace slimelab::host
