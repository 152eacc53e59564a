// What a Lab returns, throws and notes as values.
#include "schedule/pace.hpp"
#include "slimelab/lab.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::values_test {
namespace {

Message refusal(const std::function<void(Lab&)>& call) {
  try {
    Lab lab;
    call(lab);
  } catch (const BadInput& error) {
    return error.message();
  }
  throw std::logic_error("nothing was thrown");
}

std::string shouted(const std::string& key, const std::string& value) {
  return '<' + key + '|' + value + '>';
}

}  // namespace

TEST_CASE("an error has its key, its cause, and a remedy that the caller spells") {
  const Message error = refusal([](Lab& lab) {
    lab.farm({{"edition", "bedrock"}, {"simulation_distance", 5}});
  });
  CHECK(error.level == Message::Level::kError);
  CHECK(error.key == "simulation-distance");
  CHECK_THAT(error.cause.text(), has("not known") && !has("outer"));
  CHECK(error.remedy.text(shouted) == "Give one of those as <outer|>");
  CHECK_THAT(error.text(), has("as `outer:`"));
}

TEST_CASE("the command line and a file each have their own spelling of a key") {
  Sandbox box;
  box.write("e.yaml", "edition: bedrock\nsimulation-distance: 5\nfarm: {}\n");
  CHECK_THAT(box.run("run e.yaml").err, has("e.yaml:2: ") && has("as `outer:`"));
  CHECK_THAT(box.run("farm --edition bedrock --simulation-distance 5").err, has("as --outer"));
}

TEST_CASE("a user's text that looks like a flag stays as it is") {
  const Message error = refusal([](Lab& lab) {
    lab.farm({{"seed", 1}, {"best", " --max-hits `x`"}});
  });
  CHECK_THAT(error.text(shouted), has("--max-hits `x`"));
}

TEST_CASE("no stored file has a key that is left unspelt") {
  Sandbox box;
  box.run(
      "find --seed 1 -n 2 --radius 99 --scanner tiled --scanner hunt --scanner direct --device cpu "
      "--out run");
  CHECK_THAT(box.read("run/record.json"), has("`best: K`") && !has("\uFDD0"));
  CHECK_THAT(box.read("run/report.html"), has("repeats: auto") && !has("\uFDD0"));
}

TEST_CASE("a note has its level, and comes as a line where that is wanted") {
  std::vector<Message> messages;
  std::vector<std::string> lines;
  parse_seed("1,000", {.message = [&](const Message& one) { messages.push_back(one); }});
  parse_seed("1,000", {.note = [&](const std::string& line) { lines.push_back(line); }});
  CHECK(messages.at(0).level == Message::Level::kWarning);
  CHECK(lines.at(0) == "warning: " + messages.at(0).text());
}

TEST_CASE("settings take doubles and vectors", "[threads]") {
  const std::vector<int> center = {100, -40};
  const Result result = Lab().find({{"seed", std::vector<int64_t>{0, 1}},
                                    {"n", 2},
                                    {"center", center},
                                    {"radius", 5e2},
                                    {"stop-after", 99.5}});
  CHECK(result.hits() ==
        Lab().find({{"seed", "0..1"}, {"n", 2}, {"center", "100,-40"}, {"radius", 500}}).hits());
  CHECK(result.count() > 100);
}

TEST_CASE("a row has the height to stand at", "[threads]") {
  const Settings farm = {{"seed", 1}, {"radius", 20}, {"mask", "spawn"}, {"stand", -31}};
  CHECK(Lab().farm(farm).hits().at(0).block_y == -31);
  CHECK(Lab().farm({{"seed", 1}, {"radius", 20}, {"y-offset", 9}}).hits().at(0).block_y == -49);
  CHECK(Lab().find({{"seed", 1}, {"radius", 20}, {"n", 1}}).hits().at(0).block_y == -58);
}

TEST_CASE("at, map and recover agree on the slime chunks of a world", "[threads]") {
  Lab lab;
  const Map map = lab.map({{"seed", 12345}, {"center", {3, -4}}, {"radius", 8}});
  REQUIRE(map.slime.size() == 17 * 17);
  CHECK(map.draw("svg").starts_with("<svg"));
  std::string chunks;
  for (int64_t i = 0; i < std::ssize(map.slime); ++i) {
    const int64_t x = map.x0 + i % map.width;
    const int64_t z = map.z0 + i / map.width;
    const Spot spot = lab.at({{"seed", 12345}, {"block", {16 * x, 0, 16 * z}}}).at(0);
    REQUIRE(spot.can_spawn() == (map.slime[i] == 1));
    REQUIRE(spot.nearest.has_value() != spot.can_spawn());
    if (spot.can_spawn()) chunks += std::to_string(x) + ',' + std::to_string(z) + '\n';
  }
  Sandbox box;
  box.write("seen.txt", chunks);
  const Recovered found =
      lab.recover({{"chunks", box.path("seen.txt")}, {"mismatches", 0}, {"device", "cpu"}});
  CHECK((found.fits && found.complete));
  CHECK(std::ranges::count(found.seeds, 12345, &Recovered::Seed::world_seed) == 1);
}

TEST_CASE("a replay, a comparison and a check have rows", "[threads]") {
  Sandbox box;
  Lab lab;
  lab.find({{"seed", 0},
            {"n", 2},
            {"radius", 99},
            {"scanner", "tiled"},
            {"device", "cpu"},
            {"out", box.path("run")}});
  const Report replayed = lab.replay(box.path("run"));
  CHECK(replayed.passed);
  CHECK(std::get<std::string>(replayed.rows.at(0).at("hits")) == "equal");
  CHECK_THAT(replayed.text, has("The hits are equal"));
  CHECK(std::get<std::string>(lab.compare({box.path("run")}).rows.at(0).at("scanner")) == "tiled");
  const Report checked = lab.check("direct", {{"device", "cpu"}});
  CHECK(checked.passed);
  CHECK(std::get<std::string>(checked.rows.at(0).at("fault")).empty());
}

TEST_CASE("a pace follows real times, but no one scan takes it far") {
  host::PluginInfo slow;
  slow.device = "cpu";
  host::PluginInfo other = slow;
  slow.name = "slow";
  other.name = "other";
  host::Pace pace;
  CHECK(!pace.learn(slow, 1e-4, 1e-3));
  pace.learn(slow, 1, 1000);
  CHECK(pace.of(slow) < 4);
  for (int scan = 0; scan < 20; ++scan) pace.learn(slow, 1, 3);
  CHECK(pace.of(slow) == Approx(3).epsilon(0.01));
  CHECK(pace.of(other) == Approx(1.73).epsilon(0.01));
  CHECK(pace.of_device("cuda") == 1);
  CHECK(host::Pace(pace.text() + "cpu bad nan\nnonsense").of(slow) == Approx(3).epsilon(0.01));
}

}  // namespace slimelab::test::values_test
