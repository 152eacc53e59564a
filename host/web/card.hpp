// The page's GPU, as its scanners see it. A launch waits here until the worker has taken it to the
// browser (see page/engine/card.ts), and has brought the outcome back.
#pragma once

#include <optional>

#include "web/calls.hpp"

namespace slimelab::host::web {

/// The launch that waits, if one does. The bytes are those of its writes.
std::optional<Reply> take_launch();

/// The call has its seconds, and the words that were read as bytes.
void bring_outcome(const Call& call);

}  // namespace slimelab::host::web
