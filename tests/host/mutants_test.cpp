// Measures the conformance suite by the faults of tests/mutants/faults.hpp.
#include "check/suite.hpp"
#include "support/catch.hpp"
#include "support/subject.hpp"

namespace slimelab::test::mutants_test {
namespace {

using namespace host;

class Mutants {
 public:
  /// The correct scanners, or else the faulty ones.
  std::vector<std::string> names(bool correct) const {
    std::vector<std::string> all = split(plugin_.option("mutant")->choices, "|");
    std::erase_if(
        all, [&](const std::string& name) { return (name.find(':') == name.npos) != correct; });
    return all;
  }

  check::Outcome examine(const std::string& name) {
    check::ConformanceRunner runner({&plugin_, {{"mutant", name}}}, {.threads = 1, .gpus = {}},
                                    engine_);
    check::SuiteSettings settings{.given_options = {"mutant"}, .shrinks = false};
    if (!name.starts_with("plain:"))
      settings.given_options.insert({"order", "unroll"});  // to save time
    return check::run_suite(runner, settings);
  }

 private:
  Engine engine_{{}, true};
  const Plugin& plugin_ = engine_.catalog().load(root() / "tests/mutants/mutant-cpu.so");
};

}  // namespace

TEST_CASE("check passes each scanner that the mutants are made from", "[slow]") {
  Mutants mutants;
  for (const std::string& name : mutants.names(true)) {
    const check::Outcome outcome = mutants.examine(name);
    INFO(name << ": " << (outcome.failure ? outcome.failure->fault.cause : ""));
    CHECK(!outcome.failure);
    CHECK(outcome.total(&check::Score::hits) > 0);
  }
}

TEST_CASE("check catches every mutant by a wrong answer", "[slow]") {
  Mutants mutants;
  const std::vector<std::string> names = mutants.names(false);
  REQUIRE(names.size() >= 70);
  for (const std::string& name : names) {
    DYNAMIC_SECTION(name) {
      const auto failure = mutants.examine(name).failure;
      INFO((failure ? failure->fault.cause : "it passes"));
      CHECK((failure && failure->fault.kind != check::Fault::Kind::kError));
    }
  }
}

}  // namespace slimelab::test::mutants_test
