// A CUDA plugin that needs no GPU, and behaves like the card that the variable MOCK_GPU names. Its
// twin for the CPU claims to be slow, so that `auto` wants the card.
#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "slimelab/plugin.hpp"

using namespace slimelab;

struct MockGpu : CpuScanner {
  static constexpr const char* kDevice = DEVICE;

  static bool is_gpu() { return std::string_view(kDevice) == "cuda"; }

  static bool is(std::string_view card) {
    const char* chosen = std::getenv("MOCK_GPU");
    return is_gpu() && chosen != nullptr && chosen == card;
  }

  static Description describe() {
    return {.name = "mock",
            .version = "1",
            .summary = "pretends",
            .options = {Option::integer("tile", 64, "has no effect"),
                        Option::integer("sleep", 0, "the milliseconds that a part takes"),
                        Option::integer("seconds", 0, "what a query is said to take on the card")}};
  }

  static Devices devices() {
    if (!is_gpu()) return {};
    if (is("none")) return {0, "this machine has no NVIDIA card"};
    if (is("old")) throw Declined("the GTX 1060 is too old; it takes a card from Turing on");
    return {2, "First Card\nSecond Card"};
  }

  /// A part is a row.
  static Plan plan(const Query& query, const Options& options) {
    return {.parts = query.seeds.size() * query.region.height,
            .seconds = is_gpu() ? options.number("seconds") : 1e3};
  }

  void prepare(const Query& /*query*/, const Options& options) {
    sleep = std::chrono::milliseconds(options.integer("sleep"));
    // A small card has room for one process: the one that holds the lock.
    static const bool has_room =
        !is("small") || flock(open("card", O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) == 0;
    if (is("full") || !has_room || (is("filling") && ++prepared > 1))
      throw std::runtime_error("out of memory");
  }

  void run(const Query& query, const Part& part, Sink& sink) const {
    std::this_thread::sleep_for(sleep);
    const Region& region = query.region;
    const int64_t seed = query.seeds[part.index / region.height];
    const int64_t z = region.z0 + static_cast<int64_t>(part.index % region.height);
    for (int64_t x = region.x0; x < region.x0 + region.width; ++x) {
      const int32_t score = score_at(view_of(query.stencil().cells), seed, x, z);
      if (score >= part.threshold()) sink.hit(seed, x, z, score);
    }
  }

  int prepared = 0;
  std::chrono::milliseconds sleep{};
};

SLIMELAB_PLUGIN(MockGpu)
