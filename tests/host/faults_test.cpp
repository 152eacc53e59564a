// Plugins in a run: how they are found, and that a faulty one costs its own row and no more.
#include "record/json.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/subject.hpp"

namespace slimelab::test::faults_test {
namespace {

/// It spans the test plugins' tiles, and has a hit that only the redraw makes.
const std::string kSearch =
    "--seed 193065553238061 --pattern '##' --x0 600 --z0 1000 --width 1100 --height 1100 "
    "--format csv ";
const std::string kSmallSearch =
    "find --seed 0 -n 2 --x0 -500 --z0 -500 --width 1000 --height 1000 "
    "--format csv --device cpu ";
constexpr size_t kSmallHits = 104;

Json results_of(const Sandbox& box, const std::string& run) {
  return Json::parse(box.read(run + "/record.json")).at("cases").at(0).at("results");
}

/// Races the faulty library between two correct scanners, twice over.
void require_only_its_row_fails(const std::string& library, const std::string& device,
                                const std::string& cause) {
  Sandbox box;
  const std::string search = kSearch + "--device " + device + " --scanner direct ";
  const Ended ended = box.run("run " + search + "--scanner $PLUGINS/" + library +
                              " --scanner tiled --repeats 2 --out race");
  INFO(library << "\n" << ended.err);
  CHECK(ended.status == 1);
  CHECK((ended.rows() == box.run("find " + search).rows()));
  const Json results = results_of(box, "race");
  REQUIRE(results.size() == 3);
  CHECK(results[0].at("status") == "ok");
  CHECK(results[1].at("status") != "ok");
  CHECK_THAT(results[1].at("message").get<std::string>(), has(cause));
  CHECK(results[2].at("status") == "ok");
}

}  // namespace

TEST_CASE("a faulty plugin costs only its own row") {
  for (const auto& [library, cause] :
       std::vector<std::pair<std::string, std::string>>{{"crashes-cpu.so", "SIGSEGV"},
                                                        {"hangs-cpu.so --time-limit 1", "hangs"},
                                                        {"prints-cpu.so", "standard output"},
                                                        {"throws-cpu.so", "out of cheese"},
                                                        {"other-abi-cpu.so", "ABI version 2"},
                                                        {"no-entry-cpu.so", "no entry symbol"},
                                                        {"misses-seam-cpu.so", "(1599,"},
                                                        {"ignores-redraw-cpu.so", "missing"},
                                                        {"wraps-wrongly-cpu.so", "it is no hit"},
                                                        {"reports-twice-cpu.so", "twice"},
                                                        {"invents-cpu.so", "it is no hit"}}) {
    require_only_its_row_fails(library, "cpu", cause);
  }
}

TEST_CASE("a crash in one plugin's plan leaves auto with the same choice among the others") {
  Sandbox box;
  const Ended ended = box.run(kSmallSearch + "--plugin-dir $PLUGINS/crashes-in-plan --out with");
  CHECK(ended.status == 0);
  CHECK(ended.rows().size() == kSmallHits);
  box.run(kSmallSearch + "--out without");
  CHECK(results_of(box, "with")[0].at("plugins") == results_of(box, "without")[0].at("plugins"));
}

TEST_CASE("an illegal memory access costs only its own row", "[cuda]") {
  require_only_its_row_fails("illegal-access-cuda.so", "cuda", "illegal memory access");
}

TEST_CASE("each library exports one symbol") {
  Sandbox box;
  size_t libraries = 0;
  for (const char* folder : {"lib/slimelab", "tests/plugins"}) {
    for (const auto& entry : fs::directory_iterator(root() / folder)) {
      const fs::path& file = entry.path();
      if (file.extension() != ".so" || file.stem() == "no-entry-cpu") continue;
      INFO(file);
      CHECK(box.shell("nm -D --defined-only '" + file.string() + "' | cut -d' ' -f3").out ==
            "slimelab_plugin\n");
      ++libraries;
    }
  }
  CHECK(libraries > 20);
}

TEST_CASE("a plugin is found in four ways") {
  Sandbox box;
  REQUIRE(box.shell("mkdir mine && cp $PLUGINS/plain-cpu.so mine/").status == 0);
  box.write("sub/path.yaml", "scanners: [{library: ../mine/plain-cpu.so}]\n");
  const std::string search = "slimelab " + kSmallSearch;
  CHECK(box.shell(search + "--scanner plain").status == 2);

  for (const std::string& command :
       {"mkdir -p home/bin home/lib/slimelab && cp $(command -v slimelab){,-worker} home/bin/ && "
        "cp mine/* home/lib/slimelab/ && home/bin/" +
            search + "--scanner plain",
        search + "--scanner plain --plugin-dir mine",
        "SLIMELAB_PLUGIN_PATH=absent:mine " + search + "--scanner plain",
        "slimelab run sub/path.yaml" + kSmallSearch.substr(4),
        search + "--scanner mine/plain-cpu.so"}) {
    const Ended ended = box.shell(command);
    INFO(command << "\n" << ended.err);
    CHECK(ended.status == 0);
    CHECK(ended.rows().size() == kSmallHits);
  }
}

TEST_CASE("two plugins with one name are an error, but can be raced under labels") {
  Sandbox box;
  REQUIRE(box.shell("mkdir a b; cp $PLUGINS/plain-cpu.so a/one.so; cp a/one.so b/two.so").status ==
          0);
  const Ended refused = box.run(kSmallSearch + "--plugin-dir a --plugin-dir b --scanner plain");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, has("a/one.so") && has("b/two.so"));

  box.write("both.yaml",
            "scanners: [{library: a/one.so, label: old}, {library: b/two.so, label: new}]\n");
  CHECK(box.run("run both.yaml " + kSearch + "--out race").status == 0);
  const Json results = results_of(box, "race");
  REQUIRE(results.size() == 2);
  CHECK(results[0].at("label") == "old");
  CHECK(results[1].at("label") == "new");
}

TEST_CASE("--in-process runs a plugin where a debugger sees it") {
  Sandbox box;
  const std::string search = kSmallSearch + "--in-process --scanner $PLUGINS/";
  CHECK(box.run(search + "plain-cpu.so").rows().size() == kSmallHits);
  CHECK(box.run(search + "crashes-cpu.so").status == 128 + 11);
}

}  // namespace slimelab::test::faults_test
