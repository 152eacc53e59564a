#pragma once

namespace slimelab::host {

/// The game's spline for the height of the land, in units of 128 blocks, from three noises.
double land_top(double continentalness, double erosion, double weirdness);

}  // namespace slimelab::host
