// What drawing takes through WebGPU on one H100, as slimelab/prices.hpp has it for the other
// devices. Hits are judged, and the redraw pass is run, on the CPU.
#pragma once

#include "slimelab/prices.hpp"

namespace slimelab::webgpu {

inline constexpr BitmapPrices kBitmapPrices{.lead = 1,
                                            .tile = 3e-5,
                                            .exact_word = 4e-11,
                                            .class_word = 5e-11,
                                            .layer_word = 8.5e-12,
                                            .bedrock_word = 1.6e-11,
                                            .judge = 3e-9,
                                            .redraw_cell = 2e-9,
                                            .redraw_row = 3e-8,
                                            .hit = 2e-8,
                                            .part = 0.02,
                                            .scan = 3e-4,
                                            .exact_setup = 0.05,
                                            .repeats_setup = 0.06,
                                            .bedrock_setup = 0.06,
                                            .bedrock_page = 0};

}  // namespace slimelab::webgpu
