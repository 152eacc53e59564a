// A site as a picture to share, which says by itself what it shows.
#pragma once

#include "draw/picture.hpp"
#include "export/site_plan.hpp"

namespace slimelab::host {

/// The lowest floor, with axes in blocks.
Picture picture_of(const SitePlan& plan);

}  // namespace slimelab::host
