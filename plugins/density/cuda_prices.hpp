// What work costs on an H100.
#pragma once

#include "density/device.hpp"
#include "density/tiles.hpp"

namespace slimelab::density {

inline constexpr Device kGpu{.prices = {.tile = 1e-5,
                                        .exact_word = 1.7e-11,
                                        .class_word = 3.2e-11,
                                        .layer_word = 6e-12,
                                        .bound = 4.5e-14,
                                        .candidate = 3.5e-11,
                                        .score = 5e-13,
                                        .scored_together = 8,
                                        .judge = 1.5e-12,
                                        .redraw_cell = 7e-9,
                                        .redraw_row = 4e-11,
                                        .hit = 2e-8},
                             .part_seconds = 0.04,
                             .tile_words = 0x1p26,
                             .usual_columns = 512,
                             .most_columns = 1 << 20,
                             .repeats_across = kMostRepeats};

}  // namespace slimelab::density
