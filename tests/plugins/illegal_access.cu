// A CUDA scanner whose kernel writes to memory that it does not own.
#include "slimelab/cuda/scanner.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::test {

__global__ void write_to(int* address) {
  *address = 1;
}

struct IllegalAccess : cuda::Scanner {
  static Description describe() { return {.name = "illegal-access", .version = "1"}; }
  static Plan plan(const Query& /*query*/, const Options& /*options*/) { return {1, 1e-3}; }

  void run(const Query& /*query*/, const Part& /*part*/, Sink& sink) {
    sink.device_time(timer.time([] { write_to<<<1, 1>>>(nullptr); }));
  }

  cuda::Timer timer;
};

}  // namespace slimelab::test

SLIMELAB_PLUGIN(slimelab::test::IllegalAccess)
