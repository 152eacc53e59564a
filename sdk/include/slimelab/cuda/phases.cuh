// Times named phases of a CUDA scanner by the GPU's own clock, and never makes the GPU wait.
//
//   hits.collect(sink, [&](cuda::HitWriter out) {
//     phases.time("draw", [&] { draw<<<blocks, threads>>>(bitmap); });
//     phases.time("search", [&] { search<<<blocks, threads>>>(bitmap, out); });
//   });
//   phases.report(sink);
#pragma once

#include <string>
#include <vector>

#include "slimelab/cuda/runtime.cuh"
#include "slimelab/scanner.hpp"

namespace slimelab::cuda {

class Phases {
 public:
  /// Calls `launch`, which starts work on `stream`.
  template <class Launch>
  void time(const char* name, Launch launch, cudaStream_t stream = nullptr) {
    if (used_ == spans_.size()) spans_.emplace_back();
    const size_t index = used_++;
    spans_[index].name = name;
    SLIMELAB_CUDA(cudaEventRecord(spans_[index].start.get(), stream));
    launch();
    SLIMELAB_CUDA(cudaEventRecord(spans_[index].stop.get(), stream));
  }

  /// Waits for the phases since the last call, and gives their times to the sink.
  void report(Sink& sink) {
    for (const Span& span : std::span(spans_).first(std::exchange(used_, 0))) {
      check(cudaEventSynchronize(span.stop.get()), "a kernel");
      sink.phase_time(span.name, detail::seconds_between(span.start, span.stop));
    }
  }

 private:
  struct Span {
    std::string name;
    detail::Event start = detail::make_event(), stop = detail::make_event();
  };

  std::vector<Span> spans_;
  size_t used_ = 0;
};

}  // namespace slimelab::cuda
