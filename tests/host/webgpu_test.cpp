// The WebGPU scanners, on whatever adapter there is. Without a card that is Mesa's software driver.
#include "support/script.hpp"

namespace slimelab::test::webgpu_test {
namespace {

/// If not, the case is skipped.
bool has_adapter() {
  const std::string said =
      Sandbox().run("find --seed 0 --pattern 1x1 --radius 1 --device webgpu").err;
  const bool lacks = said.find("built without") != std::string::npos ||
                     said.find("no GPU with") != std::string::npos;
  if (lacks) skip(said);
  return !lacks;
}

/// With an adapter that passes for a real card.
Ended on_mock(const std::string& fault, const std::string& arguments) {
  return Sandbox().shell(
      "CUDA_VISIBLE_DEVICES= ASAN_OPTIONS=verify_asan_link_order=0 "
      "LD_PRELOAD=$PLUGINS/../preload/libmock-webgpu.so MOCK_WEBGPU='" +
      fault + "' slimelab " + arguments);
}

}  // namespace

TEST_CASE("the WebGPU scanners pass the check", "[slow][webgpu]") {
  if (!has_adapter()) return;
  const std::string scanner = GENERATE("density", "groups", "$PLUGINS/starter-webgpu.so");
  Sandbox box;
  CHECK_THAT(succeed(box, "slimelab check --device webgpu " + scanner), has("on webgpu passes"));
}

TEST_CASE("WebGPU gives the CPU's answers", "[slow][webgpu]") {
  if (!has_adapter()) return;
  const std::string search = GENERATE(
      "farm --seed Glacier --radius 2500", "farm --seed 1..40 --radius 60 --slime-salt 5",
      "farm --seed 1 --x0=-140000 --z0 7 --width 270000 --height 20 --option repeats=always",
      "farm --seed 1 --x0 7 --z0=-140000 --width 20 --height 270000 --option repeats=always",
      "farm --edition bedrock --radius 2500", "largest group --seed 1 --radius 5000",
      "largest group --edition bedrock --radius 1000",
      "largest group --seed 1 --radius 800 --best 200000",  // more marks than there is room for

      "find --seed 5 --pattern 1x1 --radius 500 --option buffer=32768");
  Sandbox box;
  const std::string with = search.starts_with("find") ? " --scanner density" : "";
  const Ended ended = box.run(search + with + " --format csv --device webgpu");
  const std::string plain = search.substr(0, search.find(" --option"));
  INFO(search << '\n' << ended.err);
  CHECK(ended.rows().size() >= 10);
  CHECK((ended.out == succeed(box, "slimelab " + plain + " --format csv --device cpu")));
}

TEST_CASE("no shader reads past the end of the bitmap", "[slow][webgpu]") {
  if (!has_adapter()) return;
  const std::string search = GENERATE(
      "farm --seed 1 --radius 3", "farm --seed 1 --radius 700 --mask disc:31",
      "farm --seed 1..40 --radius 100 --at-least 7000", "largest group --seed 1 --radius 9",
      "largest group --seed 1 --radius 800 --best 200000");
  const Ended ended = on_mock("strict 0", search + " --format csv --device webgpu");
  INFO(search << '\n' << ended.err);
  CHECK(ended.status == 0);
  CHECK((ended.out == Sandbox().run(search + " --format csv --device cpu").out));
}

TEST_CASE("auto takes no software adapter", "[webgpu]") {
  if (!has_adapter()) return;
  Sandbox box;
  if (box.run("plugins").out.find("(software)") == std::string::npos)
    return skip("this machine has a real card");
  const std::string search = "farm --seed 1 --world --dry-run";
  CHECK_THAT(box.run(search).all(), has("density on cpu"));
  CHECK_THAT(on_mock("", search).all(), has("density on webgpu"));
}

TEST_CASE("a WebGPU device that is wrong or lost leaves the answer right", "[slow][webgpu]") {
  if (!has_adapter()) return;
  const std::string search = std::string("farm --seed 1 --radius 50000 --threads 1 --format csv") +
                             GENERATE("", " --at-least 12000");
  const auto [fault, why] =
      GENERATE(table<std::string, std::string>({{"wrong 1", "a wrong answer to a known question"},
                                                {"wrong 3", "a wrong answer"},
                                                {"lost 1", "WebGPU says"},
                                                {"lost 3", "WebGPU says"}}));
  const Ended ended = on_mock(fault, search);
  INFO(search << ", " << fault << '\n' << ended.err);
  CHECK(ended.status == 0);
  CHECK_THAT(ended.err, has(why) && has("goes on with the CPU") && has("density on cpu"));
  CHECK((ended.out == Sandbox().run(search + " --device cpu").out));
}

TEST_CASE("a new WebGPU plugin builds and passes in an installation that was moved",
          "[slow][webgpu]") {
  if (!has_adapter()) return;
  Sandbox box;
  const std::string out = succeed(box, R"sh(
      cmake --install "$BUILD" --prefix first >/dev/null; mv first 'moved here'
      PATH="$PWD/moved here/bin:$PATH"
      slimelab new-plugin mine --webgpu | grep '^  ' > next.sh
      source next.sh)sh");
  CHECK_THAT(out, has("mine on webgpu passes"));
}

}  // namespace slimelab::test::webgpu_test
