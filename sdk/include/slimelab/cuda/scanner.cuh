// The base of a scanner that runs on an NVIDIA GPU.
#pragma once

#include <string>
#include <vector>

#include "slimelab/cuda/hits.cuh"
#include "slimelab/cuda/runtime.cuh"
#include "slimelab/cuda/survey.cuh"
#include "slimelab/scanner.hpp"

namespace slimelab::cuda {

struct Scanner {
  static constexpr const char* kDevice = "cuda";

  /// The cards that this plugin's code runs on. The others have no index.
  static Devices devices() {
    return detail::usable_devices(detail::own_code(), detail::this_machine());
  }

  static void select_device(uint32_t index) {
    const detail::Code code = detail::own_code();
    const detail::Machine& machine = detail::this_machine();
    const std::vector<int> usable = detail::usable_cards(code, machine);
    if (usable.empty()) throw Declined(detail::kNoCard);
    if (index >= usable.size())
      throw std::runtime_error("there is no GPU " + std::to_string(index));
    SLIMELAB_CUDA(cudaSetDevice(usable[index]));

    detail::Card card = machine.cards[usable[index]];
    card.load_error = detail::load_error();
    if (!card.load_error.empty()) throw Declined(detail::objection(code, card, machine.driver));
  }

  static std::vector<Option> device_options() { return {HitBuffer::option()}; }
  static void check_device_options(const Options& options) { HitBuffer::capacity(options); }

  void prepare(const Query& /*query*/, const Options& /*options*/) {}
};

}  // namespace slimelab::cuda
