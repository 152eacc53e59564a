// What people paste in place of a seed: the game's reply, a link, a list, a server's settings.
// Hashed as text, each of these would give another world, and a confident answer about it.
#pragma once

#include <optional>
#include <vector>

#include "base/text.hpp"

namespace slimelab::host {

/// The seeds in the text, or nothing if it is to be taken as it stands. Throws BadInput for text
/// that is most likely not meant as a seed, but does not say which is.
std::optional<std::vector<Line>> seeds_pasted_in(const Line& typed);

/// The same for a whole file that is one list in brackets, or a server.properties.
std::optional<std::vector<Line>> seeds_pasted_as_file(const std::vector<Line>& lines);

/// Throws BadInput, and names the way to mean the text itself.
[[noreturn]] void refuse_as_seed(const Line& typed, const std::string& what_it_is,
                                 const std::string& its_key = "");

[[noreturn]] void refuse_save(const Line& path);

}  // namespace slimelab::host
