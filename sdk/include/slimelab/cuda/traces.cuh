// A kernel reports the traces of groups that may be large, and the host's Finder makes them hits.
#pragma once

#include "slimelab/cuda/hits.cuh"
#include "slimelab/peeling.hpp"

namespace slimelab::peeling {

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

}  // namespace slimelab::peeling
