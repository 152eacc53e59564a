// All of this plugin works on the SDK's bitmap, and uses its names as its own.
#pragma once

#include "slimelab/bitmap/tiles.hpp"

namespace slimelab::density {

using namespace bitmap;

}  // namespace slimelab::density
