// Cards that are missing, too old, full or small, played by a mock plugin.
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::fallback_test {
namespace {

const std::string kSearch =
    " --seed 0 --pattern '##/#?' --orientations all --radius 150 --format csv";
const std::string kMock = " --plugin-dir $PLUGINS/mock --scanner mock";

Ended with_card(Sandbox& box, const std::string& card, const std::string& arguments) {
  return box.shell("LD_LIBRARY_PATH=$PLUGINS/mock/driver MOCK_GPU=" + card + " slimelab " +
                   arguments);
}

std::string right_answer() {
  const Ended ended = Sandbox().run("find --device cpu" + kSearch);
  REQUIRE(ended.rows().size() > 100);
  return ended.out;
}

}  // namespace

TEST_CASE("auto goes on with the CPU, and says why unless there is no card") {
  const auto [card, why] = GENERATE(table<std::string, std::string>(
      {{"none", ""},
       {"old", "the GPU is passed over: the GTX 1060 is too old"},
       {"full", "failed in set-up (out of memory), so the search goes on with the CPU"},
       {"filling", "failed in set-up (out of memory)"}}));
  Sandbox box;
  const Ended ended = with_card(box, card, "find" + kSearch + kMock);
  INFO(card << '\n' << ended.err);
  CHECK(ended.status == 0);
  CHECK((ended.out == right_answer()));
  CHECK_THAT(ended.err, has("mock on cpu") && has(why));
  CHECK((ended.err.find("warning") == std::string::npos) == why.empty());
  CHECK(ended.err.find("warning") == ended.err.rfind("warning"));
}

TEST_CASE("a GPU that the user names is not replaced, and its run can be resumed") {
  Sandbox box;
  const Ended failed = with_card(box, "filling", "find --device cuda --out run" + kSearch + kMock);
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err, has("out of memory") && has("slimelab resume run"));
  CHECK(with_card(box, "none", "resume run").status == 1);
  CHECK(!exists(box.path("run/record.json")));
  CHECK((with_card(box, "good", "resume run").out == right_answer()));
}

TEST_CASE("a scan that was begun on the GPU is resumed on the CPU if the GPU is full", "[slow]") {
  Sandbox box;
  const std::string search = "find --seed 1 --pattern 3x1 --radius 6000 --format csv";
  const Ended cut = box.shell("ulimit -f 300; slimelab " + search + kMock + " --out run");
  REQUIRE_THAT(cut.err, has("slimelab resume run"));
  const Ended resumed = with_card(box, "full", "resume run");
  CHECK_THAT(resumed.err, has("goes on with the CPU"));
  CHECK((resumed.out == box.run(search + " --device cpu").out));
}

TEST_CASE("the scanners of a race take turns on a card that has room for one") {
  Sandbox box;
  const Ended ended = with_card(
      box, "small", "run --device cuda --tile 8 --tile 16 --tile 32 --repeats 2" + kSearch + kMock);
  INFO(ended.err);
  CHECK(ended.status == 0);
  CHECK((ended.out == right_answer()));
}

TEST_CASE("the record names the GPUs that ran") {
  const auto [gpus, names] = GENERATE(table<std::string, std::string>(
      {{"0", "First Card"}, {"1", "Second Card"}, {"all", "First Card; Second Card"}}));
  Sandbox box;
  REQUIRE(box.run("find --device cuda --out run --gpus " + gpus + kSearch + kMock).status == 0);
  CHECK_THAT(box.read("run/record.json"), has("\"hardware\": \"" + names + '"'));
}

TEST_CASE("an estimate is for the cards that would run") {
  const auto [gpus, seconds] =
      GENERATE(table<std::string, double>({{"0", 700}, {"1", 4200}, {"all", 600}}));
  Sandbox box;
  const Ended ended = with_card(box, "good",
                                "find --seed 0 -n 3 --radius 99 --dry-run --format csv --device "
                                "cuda --option seconds=700 --gpus " +
                                    gpus + kMock);
  CHECK(std::stod(ended.out.substr(ended.out.rfind(',') + 1)) == Approx(seconds + 0.3).margin(0.1));
}

TEST_CASE("the record says how the GPU fared, and a slow one gets a warning", "[slow]") {
  const auto [card, warning, recorded] = GENERATE(table<std::string, std::string, std::string>(
      {{"good", "", "\"clock_mhz\": 1980"},
       {"hot", "it ran at 690 of 1,980 MHz (throttled by: heat)", "\"heat\""},
       {"shared", "it was shared with 2 other programs", "\"other_processes\": 2"}}));
  Sandbox box;
  const Ended ended = with_card(
      box, card,
      "find --seed 0 -n 1 --radius 0 --device cuda --option sleep=1500 --out run" + kMock);
  CHECK(ended.status == 0);
  CHECK_THAT(ended.err, has(warning));
  CHECK((ended.err.find("warning") == std::string::npos) == warning.empty());
  CHECK_THAT(box.read("run/record.json"), has(recorded));
  CHECK(box.run("compare run").status == 0);
}

}  // namespace slimelab::test::fallback_test
