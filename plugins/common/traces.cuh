// A kernel reports the traces of groups that may be large, and the host's Finder makes them hits.
#pragma once

#include "common/groups.hpp"
#include "slimelab/cuda/hits.cuh"

namespace slimelab::groups {

/// The seconds for which a GPU's host takes the traces of one hit.
inline constexpr double kConfirmingSeconds = 2e-6;

/// As HitBuffer::collect(), for a launch whose hits are traces.
template <class Launch>
double collect_traces(cuda::HitBuffer& buffer, const Finder& finder, int32_t threshold, Sink& sink,
                      Launch launch) {
  struct Receiver {
    const Finder& finder;
    int32_t threshold;
    Sink& sink;
  } receiver{finder, threshold, sink};

  slimelab_sink relay{};
  relay.context = &receiver;
  relay.hits = [](void* context, const Hit* traces, uint64_t count) {
    const Receiver& to = *static_cast<Receiver*>(context);
    for (const Hit& trace : std::span(traces, count))
      to.finder.take_trace(trace.seed, trace.x, trace.z, to.threshold, to.sink);
  };
  relay.device_time = [](void* context, double seconds) {
    static_cast<Receiver*>(context)->sink.device_time(seconds);
  };
  Sink traces(relay, false);
  return buffer.collect(traces, launch);
}

}  // namespace slimelab::groups
