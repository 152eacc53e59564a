// Which cards a CUDA plugin takes, and what it says of the others, on machines that are made up.
#include <dlfcn.h>

#include "density/counting.hpp"
#include "slimelab/cuda/cards.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::test::cards_test {
namespace {

using cuda::detail::Card;
using cuda::detail::Code;
using cuda::detail::Machine;
using cuda::detail::needs_trial;
using cuda::detail::usable_cards;
using cuda::detail::usable_devices;

const Code kEvery(13000, "75-real 80-real 86-real 89-real 90-real 100-real 120");
const Code kForHopper(13010, "75-virtual 80-virtual 90-real");
const Card kPascal{"GTX 1060", 61};
const Card kLaptop{"RTX 3060", 86};
const Card kHopper{"H100", 90};

Machine with(std::vector<Card> cards) {
  return {.driver = 13000, .cards = std::move(cards)};
}

std::string refusal(const Code& code, const Machine& machine) {
  try {
    usable_devices(code, machine);
  } catch (const Declined& reason) {
    return reason.what();
  }
  return "it was not declined";
}

}  // namespace

TEST_CASE("a card with machine code is taken without starting it") {
  for (const int card : {75, 80, 86, 89, 90, 100, 103, 120, 121}) {
    CHECK(!needs_trial(kEvery, card));
    CHECK(usable_devices(kEvery, with({{"GPU", card}})).count == 1);
  }
  CHECK(usable_devices(kForHopper, with({kHopper})).count == 1);  // on an older driver
}

TEST_CASE("a card that needs PTX, or code that is not listed, is tried") {
  CHECK(needs_trial(kEvery, 130));
  CHECK(needs_trial(kForHopper, 86));
  for (const char* list : {"", "native", "all-major", "90a-real"}) {
    CHECK(needs_trial(Code(13000, list), 90));
    CHECK(usable_devices(Code(13000, list), with({kHopper})).count == 1);
  }
}

TEST_CASE("a card that is no use is declined with the remedy") {
  CHECK_THAT(refusal(kEvery, with({kPascal})), has("GTX 1060 (sm_61) is too old") && has("sm_75"));
  CHECK_THAT(refusal(Code(13000, "89-real 90"), with({kLaptop})),
             has("no code for the RTX 3060") && has("-DSLIMELAB_ARCHITECTURES=86"));

  const Machine failing = with({{"RTX 3060", 86, "no JIT"}});
  CHECK_THAT(refusal(kForHopper, failing), has("PTX of CUDA 13.1") && has("update the driver"));
  CHECK_THAT(refusal(kEvery, failing), has("does not load") && has("no JIT"));
}

TEST_CASE("only usable cards have an index, and each has a line") {
  const Machine mixed = with({kPascal, kLaptop, kHopper});
  CHECK(usable_cards(kEvery, mixed) == std::vector{1, 2});
  CHECK(usable_devices(kEvery, mixed).names ==
        "RTX 3060 (driver for CUDA 13.0)\nH100 (driver for CUDA 13.0)");
  CHECK(usable_cards(Code(12040, "61"), with({kPascal})) == std::vector{0});
}

TEST_CASE("no card is no fault, but a card without a fit driver is") {
  for (const int driver : {0, 12040, 13000}) {
    const Devices none = usable_devices(kEvery, {.driver = driver});
    CHECK(none.count == 0);
    CHECK(none.names == "there is no NVIDIA GPU");
  }
  CHECK_THAT(refusal(kEvery, {.has_card = true}), has("no NVIDIA driver") && has("580"));
  CHECK_THAT(refusal(kEvery, {.driver = 12040, .has_card = true}), has("12.4") && has("580"));
  CHECK_THAT(refusal(kEvery, {.is_wsl = true}), has("in Windows"));
  CHECK_THAT(refusal(kEvery, {.driver = 13000, .has_card = true, .error = "mismatch"}),
             has("mismatch") && has("nvidia-smi"));
}

TEST_CASE("density counts on tensor cores only where they have the product") {
  for (const int card : {80, 86, 89, 90}) CHECK(density::counts_on_tensor_cores("auto", card, 80));
  for (const int card : {75, 100, 120}) CHECK(!density::counts_on_tensor_cores("auto", card, card));
  CHECK(!density::counts_on_tensor_cores("auto", 120, 80));
  CHECK(!density::counts_on_tensor_cores("auto", 90, 75));
  CHECK(!density::counts_on_tensor_cores("integer", 90, 90));
  CHECK(density::counts_on_tensor_cores("tensor", 120, 120));
}

TEST_CASE("listing the devices leaves none started", "[cuda][alone]") {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  REQUIRE(driver != nullptr);
  const auto is_started = [driver] {
    unsigned flags = 0;
    int is_active = 0;
    void* current = nullptr;
    reinterpret_cast<int (*)(int, unsigned*, int*)>(dlsym(driver, "cuDevicePrimaryCtxGetState"))(
        0, &flags, &is_active);
    reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"))(&current);
    return is_active != 0 || current != nullptr;
  };
  if (is_started()) FAIL("An earlier test has started the GPU. Run this one alone.");
  for (const std::string& plugin : plugins_for("cuda")) {
    CHECK(load_plugin(root() / "lib/slimelab" / (plugin + ".so")).devices().count > 0);
    CHECK(!is_started());
  }
}

}  // namespace slimelab::test::cards_test
