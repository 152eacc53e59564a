// The conformance suite: it passes correct scanners, and names the cause of each fault.
#include "check/planting.hpp"
#include "check/topics.hpp"
#include "game/regions.hpp"
#include "support/catch.hpp"
#include "support/plugins.hpp"
#include "support/program.hpp"

namespace slimelab::test::check_test {
namespace {

namespace check = host::check;

/// The command that a failed check prints last.
std::string repeating_command(const Ended& ended) {
  return ended.out.substr(std::min(ended.out.rfind("slimelab check "), ended.out.size()));
}

/// Checks a faulty plugin, and then runs the command that is printed. Returns that command.
std::string require_fault(const std::string& arguments, const std::vector<std::string>& causes) {
  Sandbox box;
  const Ended checked = box.run("check $PLUGINS/" + arguments);
  INFO(checked.all());
  CHECK(checked.status == 1);
  std::string command = repeating_command(checked);
  const Ended repeated = box.shell(command);
  CHECK(repeated.status == 1);
  for (const std::string& cause : causes) {
    CHECK_THAT(checked.out, has(cause));
    CHECK_THAT(repeated.out, has(cause));
  }
  return command;
}

void require_pass(const std::string& arguments) {
  const Ended ended = Sandbox().run("check " + arguments);
  INFO(arguments << "\n" << ended.all());
  CHECK(ended.status == 0);
  CHECK_THAT(ended.out, has(" passes: "));
}

void require_built_in_plugins_pass(const std::string& device) {
  for (const std::string& plugin : plugins_for(device)) {
    require_pass("'" + (root() / "lib/slimelab" / plugin).string() + ".so'");
  }
}

}  // namespace

TEST_CASE("every built-in CPU plugin passes check", "[slow][each-plugin]") {
  require_built_in_plugins_pass("cpu");
}

TEST_CASE("a plugin in C for ABI version 1 passes check", "[slow]") {
  require_pass("plain --plugin-dir $PLUGINS --variant 7");
}

TEST_CASE("check catches bad conduct", "[slow]") {
  require_fault("crashes-cpu.so", {"crashed with signal SIGSEGV"});
  require_fault("hangs-cpu.so --time-limit 1", {"hangs", "time limit of 1 s"});
  require_fault("prints-cpu.so", {"Hello from a plugin", "standard output"});
  require_fault("throws-cpu.so", {"threw an exception", "out of cheese"});
}

TEST_CASE("check says why a library does not load") {
  Sandbox box;
  box.write("text.so", "This is no library.");
  for (const auto& [library, cause] : {std::pair("$PLUGINS/other-abi-cpu.so", "ABI version 2"),
                                       std::pair("$PLUGINS/no-entry-cpu.so", "no entry symbol"),
                                       std::pair("text.so", "text.so")}) {
    const Ended ended = box.run(std::string("check ") + library);
    CHECK(ended.status == 1);
    CHECK_THAT(ended.out, has(cause));
  }
}

TEST_CASE("check shrinks a wrong answer to one chunk") {
  const auto one_chunk = has(",1,1 stencil=1,1,");
  CHECK_THAT(require_fault("ignores-redraw-cpu.so", {"Java's redraw"}), one_chunk);
  CHECK_THAT(require_fault("wraps-wrongly-cpu.so", {"wrap to 32 bits"}), one_chunk);
  CHECK_THAT(require_fault("reports-twice-cpu.so", {"twice"}), one_chunk);
  CHECK_THAT(require_fault("invents-cpu.so", {"false hit"}), one_chunk);
  CHECK_THAT(require_fault("miscounts-cpu.so", {"counted 2 hits"}), has(" count"));
}

TEST_CASE("check finds faults at seams, even those of large regions alone", "[slow]") {
  CHECK_THAT(require_fault("misses-seam-cpu.so", {"missed the hit", "Look at the seams"}),
             has(",1001,1 "));
  require_fault("misses-large-seam-cpu.so", {"missed the hit", "Look at the seams"});
}

TEST_CASE("check finds faults in how parts and queries follow one another", "[slow]") {
  require_fault("ignores-raise-cpu.so", {"false hit", "the part's threshold"});
  require_fault("runs-once-cpu.so", {"when the parts ran again"});
  CHECK_THAT(require_fault("remembers-cpu.so", {"an earlier query"}), !has("--query"));
}

TEST_CASE("check lists declines, and declining everything does not pass") {
  const Ended ended = Sandbox().run("check $PLUGINS/declines-cpu.so");
  CHECK(ended.status == 1);
  CHECK_THAT(ended.out, has("times: the search is too large for this method"));
  CHECK_THAT(ended.out, has("does not pass: it declined every query"));
}

TEST_CASE("a variant always asks the same, and another variant does not") {
  Sandbox box;
  const std::string command = "check $PLUGINS/ignores-raise-cpu.so --variant ";
  const std::string first = box.run(command + "5").out;
  CHECK(box.run(command + "5").out == first);
  CHECK(box.run(command + "6").out != first);
}

TEST_CASE("check asks one query, with options or in the host's process") {
  const std::string query = " --query 'seeds=-3..3,9 region=-5,0,90,80 stencil=2,1,1/0,0,1/1,0,-1'";
  require_pass("fft --device cpu --option tile=64" + query);
  require_pass("$PLUGINS/plain-cpu.so --in-process" + query);
  CHECK(Sandbox().run("check $PLUGINS/crashes-cpu.so --in-process" + query).status == 128 + 11);
}

TEST_CASE("check tries other values of options, and names the options that it leaves alone",
          "[slow]") {
  const std::string mutant = "../mutants/mutant-cpu.so --option mutant=";
  CHECK_THAT(require_fault(mutant + "plain:other-choice", {"FAILS"}),
             has(" --option order=columns "));

  // The method "exact" refuses the other values of order and unroll.
  const Ended ended = Sandbox().run("check $PLUGINS/" + mutant + "exact --option order=rows");
  CHECK(ended.status == 0);
  CHECK_THAT(ended.out, has("Options tried only at their defaults: unroll, depth."));
}

TEST_CASE("a failed query that is too long for a command is repeated by the whole suite") {
  const std::string arguments = "mutant-cpu.so --option mutant=plain:ranges-in-16-bits";
  const Ended ended = Sandbox().run("check $PLUGINS/../mutants/" + arguments);
  CHECK(ended.status == 1);
  CHECK_THAT(repeating_command(ended), has("ranges-in-16-bits") && !has("--query"));
}

TEST_CASE("each hit that check keeps as a fact is one") {
  for (const check::KnownHit& hit : check::kKnownHits) {
    INFO(hit.pattern);
    CHECK(host::reference::score(hit.stencil(), hit.seed, hit.x, hit.z) ==
          hit.stencil().highest_score());
  }
}

TEST_CASE("a planted anchor is a hit with nothing to spare, unless it is a near miss") {
  using enum check::Form;
  check::Dice dice(1);
  for (const check::Form form :
       {kExact, kSlimeOnly, kBareOnly, kNearMiss, kMismatches, kMost, kFewest, kWeighted}) {
    const auto [query, raise, again, known, options, count_by, is_refined] = check::plant(
        {.form = form, .box = {65, 9}, .slime = 33, .x = INT32_MAX, .region = {70, 3}, .ranges = 9},
        dice);
    const Hit& hit = known.at(0);
    CAPTURE(form);
    CHECK(host::lies_in(query, hit));
    CHECK(hit.x == INT32_MAX - 64);
    CHECK(query.seeds.ranges().size() == 9);
    CHECK(host::reference::score(query.stencil(), hit.seed, hit.x, hit.z) ==
          query.stencil().threshold - (form == kNearMiss));
  }
}

// The reader refuses whatever breaks the plugin contract.
TEST_CASE("each query of the suite reads back from its text") {
  host::PluginInfo info;
  info.features = kCount | kManyStencils;
  const std::vector<check::Trial> trials = check::sample_of_topics(info, 1);
  REQUIRE(trials.size() > 500);
  for (const check::Trial& trial : trials) {
    const std::string text = check::trial_text(trial);
    REQUIRE(check::trial_text(check::parse_trial({{}, text})) == text);
  }
}

TEST_CASE("a mutated --query is refused, or lies within int32 and reads back") {
  const std::string clean =
      "seeds=-3..3,9 region=-2147483648,5,4294967295,2 stencil=2,1,0/0,0,1/1,0,-1 raise=1 count "
      "again hit=9,0,5,0";
  const std::vector<std::string> pieces = {"",  " ",          ",",          "/",
                                           "=", "-",          "..",         "0",
                                           "7", "2147483647", "4294967296", "9223372036854775807"};
  check::Dice dice(1);
  int accepted = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string text = clean;
    for (int64_t edits = dice.between(1, 2); edits > 0; --edits) {
      const int64_t at = dice.between(0, text.size());
      const int64_t length = dice.between(0, 2);
      text.replace(at, length, dice.one_of(pieces));
    }
    CAPTURE(text);
    check::Trial trial;
    try {
      trial = check::parse_trial({{}, text});
    } catch (const BadInput&) {
      continue;
    }
    ++accepted;
    const Region& region = trial.query.region;
    const Stencil& stencil = trial.query.stencil();
    REQUIRE(host::covers({INT32_MIN, INT32_MIN, int64_t{1} << 32, int64_t{1} << 32},
                         {region.x0, region.z0, region.width + stencil.width - 1,
                          region.height + stencil.height - 1}));
    const std::string written = check::trial_text(trial);
    REQUIRE(check::trial_text(check::parse_trial({{}, written})) == written);
  }
  CHECK(accepted > 100);
  CHECK(accepted < 4000);
}

TEST_CASE("check refuses bad input") {
  const std::string query = "direct --query 'seeds=1 region=";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"missing.so", "there is no library"},
      {"drect", "did you mean 'direct'"},
      {"auto", "name a scanner"},
      {"fft --option tiel=64", "has no option 'tiel'"},
      {"fft --option tile=100", "tile"},
      {"direct --effort 0", "effort"},
      {query + "0,0,1,1'", "needs seeds=, region= and stencil="},
      {query + "0,0,1'", "must be 4 numbers"},
      {query + "0,0,1,1 stencil=1,1,1/1,0,1'", "outside its stencil"},
      {query + "0,0,1,1 stencil=1,1,2/0,0,1'", "threshold"},
      {query + "2147483647,0,1,1 stencil=2,1,1/0,0,1'", "end of int32"},
      {query + "0,0,1,1 stencil=1,1,1/0,0,1 stencil=1,1,1/0,0,1'", "does not claim"}};
  Sandbox box;
  for (const auto& [arguments, cause] : cases) {
    INFO(arguments);
    const Ended ended = box.run("check " + arguments);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(cause));
  }
}

TEST_CASE("a CUDA library does not pass where it has no GPU") {
  const Ended ended = Sandbox().shell("CUDA_VISIBLE_DEVICES= slimelab check direct --device cuda");
  const bool was_built = exists(root() / "lib/slimelab/direct-cuda.so");
  CHECK(ended.status == (was_built ? 1 : 2));
  CHECK_THAT(ended.all(), has(was_built ? "cannot be checked here" : "no plugin for that device"));
  CHECK(std::ranges::count(ended.all(), '\n') == 1);
}

TEST_CASE("every built-in CUDA plugin passes check", "[cuda]") {
  require_built_in_plugins_pass("cuda");
}

TEST_CASE("the starter of the first release still passes check") {
  require_pass("$PLUGINS/release-1/starter-1-cpu.so");
}

TEST_CASE("the CUDA starter passes check", "[cuda]") {
  require_pass("$PLUGINS/release-1/starter-1-cuda.so");
  require_pass("$PLUGINS/starter-cuda.so");
}

TEST_CASE("check catches an illegal memory access", "[cuda]") {
  const Ended ended = Sandbox().run("check $PLUGINS/illegal-access-cuda.so");
  CHECK(ended.status == 1);
  CHECK_THAT(ended.out, has("illegal memory access"));
}

}  // namespace slimelab::test::check_test
