// The Seed tab's list of chunks, which may be in any form that the command line reads from a file.
#pragma once

#include <string>

#include "query/chunk_list.hpp"

namespace slimelab::host::web {

/// The list as plain chunks. What was `typed` stays above them, as a comment.
std::string rewritten(const std::string& typed, const ListedChunks& chunks);

}  // namespace slimelab::host::web
