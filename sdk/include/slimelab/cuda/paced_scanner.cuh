// The base of a GPU scanner that cuts its parts with a Pacer. It has the option `launch-ms`.
#pragma once

#include <vector>

#include "slimelab/cuda/pacer.hpp"
#include "slimelab/cuda/scanner.cuh"

namespace slimelab::cuda {

struct PacedScanner : Scanner {
  static std::vector<Option> device_options() { return {HitBuffer::option(), Pacer::option()}; }

  static void check_device_options(const Options& options) {
    Scanner::check_device_options(options);
    Pacer::launch_seconds(options);
  }
};

}  // namespace slimelab::cuda
