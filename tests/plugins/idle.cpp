// Finds nothing, in as many parts as it is told. It shows what the host itself costs.
#include <chrono>
#include <thread>

#include "slimelab/plugin.hpp"

using namespace slimelab;

struct Idle : CpuScanner {
  static Description describe() {
    return {.name = "idle",
            .version = "1",
            .summary = "finds nothing",
            .options = {Option::integer("parts", 1000, "how many parts a query has"),
                        Option::integer("sleep", 0, "the milliseconds that a part takes")}};
  }

  static Plan plan(const Query& /*query*/, const Options& options) {
    return {.parts = static_cast<uint64_t>(options.integer("parts", 1, INT64_MAX))};
  }

  void prepare(const Query& /*query*/, const Options& options) {
    sleep = std::chrono::milliseconds(options.integer("sleep"));
  }

  void run(const Query& /*query*/, const Part& /*part*/, Sink& /*sink*/) const {
    std::this_thread::sleep_for(sleep);
  }

  std::chrono::milliseconds sleep{};
};

SLIMELAB_PLUGIN(Idle)
