// Axes, from the text of a setting to the rows of a case.
#include "experiment/value.hpp"
#include "slimelab/lab.hpp"
#include "support/catch.hpp"
#include "support/fakes.hpp"
#include "support/subject.hpp"

#include "engine/engine.hpp"
#include "experiment/resolve_scanners.hpp"
#include "record/migration.hpp"
#include "record/questions.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::test::sweep_test {
namespace {

std::string numbers(const std::string& text) {
  return joined(numbers_on_axis({{}, text}, "n"), " ");
}

/// With a `reading`, as a folder of an earlier release would give them.
std::vector<Case> cases_of(const std::string& yaml, int reading = 0) {
  Inputs inputs{"run", "seed: 1\nn: 2\n" + yaml, "", {}, std::nullopt};
  return (reading == 0 ? experiment_in(inputs)
                       : stored_experiment(migrated(inputs, reading, "old"), "old"))
      .cases;
}

std::vector<ScannerSpec> specs_of(const std::string& yaml, int reading = 0) {
  static Engine engine(plugin_files({root() / "tests/plugins/knobs"}), true);
  return resolve_scanners(cases_of(yaml, reading).at(0), engine.catalog(), true);
}

std::string labels(const std::string& yaml) {
  std::vector<std::string> all;
  for (const ScannerSpec& spec : specs_of(yaml)) all.push_back(spec.label);
  return joined(all, "; ");
}

}  // namespace

TEST_CASE("a range adds or multiplies") {
  CHECK(numbers("1, 3,5") == "1 3 5");
  CHECK(numbers("-2..1") == "-2 -1 0 1");
  CHECK(numbers("2..9+3,20") == "2 5 8 20");
  CHECK(numbers("1..64*4") == "1 4 16 64");
  CHECK(numbers("1e3..1_000_000x10") == "1000 10000 100000 1000000");
  CHECK(numbers("0.1..0.3+0.1") == "0.1 0.2 0.3");
  for (const char* text : {"5..1", "1..", "..4", "0..8*2", "1..8*1", "1..8+0", "1..2..3", "a..b"})
    CHECK_THROWS_WITH(numbers(text), has("no rising range"));
  CHECK_THROWS_WITH(numbers("1..1e12"), has("limit of 1,000"));
}

TEST_CASE("radii make cases, unless they look like one number") {
  std::vector<int64_t> widths;
  for (const Case& one : cases_of("radius: [50, '100,200', 400..800*2]"))
    widths.push_back(one.question.region.width);
  CHECK(widths == std::vector<int64_t>{101, 201, 401, 801, 1601});
  CHECK(cases_of("regions: [{radius-blocks: '160,320'}, world]").size() == 3);
  for (const std::string text : {"1,000", "1,500", "12,500", "100,000", "[1, 000]", "1,000,000"})
    CHECK_THROWS_WITH(cases_of("radius: " + text), has("looks like one number"));
}

TEST_CASE("each list is an axis of the race") {
  CHECK(labels("scanner: knobs\noption: ['stride=1', 'stride=3']") ==
        "knobs stride=1; knobs stride=3");
  CHECK(labels("scanner: {name: knobs, stride: '1,2', share: [0.1, 1], label: k}") ==
        "k share=0.1 stride=1; k share=0.1 stride=2; k share=1 stride=1; k share=1 stride=2");
  CHECK(labels("scanners: [knobs, direct]\ndevice: cpu\noptions: {stride: 2..3}") ==
        "knobs stride=2; knobs stride=3; direct");
  CHECK(labels("scanner: {name: knobs, stride: 7}\noptions: {stride: [1, 2]}") == "knobs stride=7");
  CHECK(labels("scanner: direct\ndevices: [cpu, cuda]\nthreads: 1,2") ==
        "direct threads=1; direct threads=2; direct");
  CHECK(labels("scanners: [fft, direct]\ndevice: cpu\ntiles: 64..128*2") ==
        "fft tile=64; fft tile=128; direct");
  CHECK_THROWS_WITH(labels("scanner: knobs\noptions: {stride: 1..20, share: 1..20}"),
                    has("limit of 256"));
  CHECK_THROWS_WITH(labels("scanner: knobs\noption: 'share=0,5'"), has("looks like a fraction"));
}

TEST_CASE("a comma in a text option stays text") {
  const auto specs = specs_of("scanner: knobs\noption: 'note=a,b..c'");
  REQUIRE(specs.size() == 1);
  CHECK(specs[0].options.at(0).text == "a,b..c");
  CHECK(labels("scanner: knobs\noptions: {note: [a, 'b,c']}") == "knobs note=a; knobs note=b,c");
}

TEST_CASE("a stored run keeps its rows and their numbers") {
  const auto specs = specs_of("scanner: knobs\noption: ['stride=1', 'stride=3']", 2);
  REQUIRE(specs.size() == 1);
  CHECK(specs[0].options.at(0).text == "3");

  const auto both = specs_of("scanners: [knobs, direct]");  // knobs on cuda would be the third
  REQUIRE(both.size() == 3);
  CHECK(both.back().number == 3);
}

}  // namespace slimelab::test::sweep_test
