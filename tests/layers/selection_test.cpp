// Which scanner `auto` picks, among fake plugins.
#include "schedule/scanner_selector.hpp"
#include "support/catch.hpp"
#include "support/subject.hpp"

namespace slimelab::test::selection_test {
namespace {

struct FakePlugin {
  double seconds;  ///< on one core or GPU; it declines if this is negative
  uint64_t parts = 100;
  uint64_t features = kCount | kManyStencils;
  bool crashes = false;
};

/// Plugins by their file's stem, such as "quick-cpu".
struct Shelf : Inspector {
  std::map<std::string, FakePlugin> plugins;
  bool has_gpu = true;
  double card_slowness = 1;
  uint64_t seeds_planned = 0;
  Capacity capacity;
  std::set<std::string> loaded, touched;

  explicit Shelf(std::map<std::string, FakePlugin> given) : plugins(std::move(given)) {}

  PluginInfo describe(const fs::path& file) override {
    const std::string stem = file.stem();
    loaded.insert(stem);
    PluginInfo info;
    info.name = stem.substr(0, stem.find('-'));
    info.device = stem.substr(stem.find('-') + 1);
    info.features = plugins.at(stem).features;
    info.options = {{SLIMELAB_OPTION_INTEGER, "stride", "", "1", ""}};
    return info;
  }

  Devices devices(const fs::path& file) override {
    touched.insert(file.stem());
    if (!has_gpu && file.stem().string().ends_with("cuda")) throw Declined("there is no GPU");
    return {1, ""};
  }

  Plan plan(const fs::path& file, const OptionValues& options, const Query& query) override {
    seeds_planned += query.seeds.size();
    const FakePlugin& plugin = plugins.at(file.stem());
    if (plugin.crashes) throw ScannerError("crashed");
    if (options.at("stride") == "0") throw BadOption("stride must be positive");
    if (plugin.seconds < 0) throw Declined("not for me");
    return {plugin.parts, plugin.seconds * query.seeds.size(), 0};
  }

  std::vector<double> gpu_slowness(const std::vector<std::string>& /*names*/) override {
    return {card_slowness};
  }

  ScanPlan plan_for(const ScannerSpec& spec, const Query& asked,
                    const ScannerSelector::IsBegun& is_begun = nullptr) {
    std::vector<fs::path> files;
    for (const auto& [stem, plugin] : plugins) files.emplace_back("/fake/" + stem + ".so");
    catalog.emplace(files, *this);
    return ScannerSelector(*catalog, spec, capacity).pick(asked, is_begun);
  }

  std::string pick(const std::string& scanner = kAuto, const std::string& device = kAuto,
                   const ScannerSelector::IsBegun& is_begun = nullptr) {
    const ScannerSpec spec{.label = scanner, .scanner = scanner, .device = device};
    return plan_for(spec, query(0, around(0, 0, 9), pattern("2x2")), is_begun)
        .config.plugin->title();
  }

  std::optional<Catalog> catalog;
};

}  // namespace

TEST_CASE("auto takes the cheapest plugin that does not decline or crash") {
  Shelf shelf({{"slow-cpu", {0.5}},
               {"quick-cpu", {0.1}},
               {"picky-cpu", {-1}},
               {"broken-cpu", {.seconds = 0, .crashes = true}}});
  CHECK(shelf.pick() == "quick on cpu");
  CHECK(shelf.pick("slow") == "slow on cpu");
}

TEST_CASE("cores help a plugin only as far as it has parts") {
  Shelf shelf({{"serial-cpu", {1, 1}}, {"parallel-cpu", {3, 100}}});
  CHECK(shelf.pick() == "serial on cpu");
  shelf.capacity.cores = 8;
  CHECK(shelf.pick() == "parallel on cpu");
}

TEST_CASE("the GPU is left alone unless it would win") {
  Shelf shelf({{"a-cpu", {0.1}}, {"a-cuda", {0.001}}, {"b-cuda", {0.01}}});
  SECTION("a short query does not even load CUDA plugins") {
    CHECK(shelf.pick() == "a on cpu");
    CHECK(shelf.loaded == std::set<std::string>{"a-cpu"});
  }
  SECTION("once CUDA has started, it wins short queries too") {
    shelf.capacity.started = {"cuda"};
    CHECK(shelf.pick() == "a on cuda");
  }
  SECTION("for a long query, only the winner touches the device") {
    shelf.plugins["a-cpu"].seconds = 9;
    CHECK(shelf.pick() == "a on cuda");
    CHECK(!shelf.touched.contains("b-cuda"));
  }
  SECTION("a slow card loses to a CPU that an H100 would beat, unless that is slow too") {
    shelf.plugins = {{"a-cpu", {3}}, {"a-cuda", {1}}};
    shelf.card_slowness = 6;
    CHECK(shelf.pick() == "a on cpu");
    shelf.capacity.pace = Pace("cpu a 2.5");
    CHECK(shelf.pick() == "a on cuda");
  }
  SECTION("without a GPU, auto stays on the CPU, and cuda is unavailable") {
    shelf.plugins["a-cpu"].seconds = 9;
    shelf.has_gpu = false;
    CHECK(shelf.pick() == "a on cpu");
    CHECK_THROWS_AS(shelf.pick(kAuto, "cuda"), Unavailable);
  }
}

TEST_CASE("with all GPUs, a slow plugin does not win by its many parts") {
  Shelf shelf({{"quick-cuda", {1, 2}}, {"slow-cuda", {50, 1'000'000}}, {"slow-cpu", {900}}});
  shelf.capacity.gpus.clear();
  CHECK(shelf.pick() == "quick on cuda");
}

TEST_CASE("only the winner is given a long list of seeds") {
  Shelf shelf({{"a-cpu", {3}}, {"b-cpu", {1}}, {"c-cpu", {2}}});
  std::vector<SeedRange> ranges;
  for (int64_t seed = 0; seed < 200'000; seed += 2) ranges.push_back({seed, seed});
  const ScanPlan plan = shelf.plan_for({.label = "", .scanner = kAuto, .device = kCpu},
                                       {Seeds(ranges), around(0, 0, 9), {pattern("2x2")}});
  CHECK(plan.config.plugin->info.name == "b");
  CHECK(plan.seconds == 100'000);
  CHECK(plan.queries.at(0).plan.parts == 100);
  CHECK(plan.queries.at(0).query.seeds.size() == 100'000);
  CHECK(shelf.seeds_planned < 120'000);
}

TEST_CASE("a resumed scan stays with the plugin that began it") {
  Shelf shelf({{"quick-cpu", {0.1}}, {"slow-cpu", {5}}, {"slow-cuda", {7}}});
  const std::string begun = GENERATE("slow on cpu", "slow on cuda");
  CHECK(shelf.pick(kAuto, kAuto, [&](const ScanPlan& plan) {
    return plan.config.plugin->title() == begun;
  }) == begun);
}

TEST_CASE("a query is cut down to a plugin's features, and priced so") {
  Shelf shelf({{"plain-cpu", {.seconds = 1, .features = 0}}, {"able-cpu", {1.5}}});
  const Query asked{Seeds(0), around(0, 0, 9), {pattern("2x1"), pattern("1x2")}, true};
  CHECK(shelf.plan_for({.label = "", .scanner = kAuto, .device = kCpu}, asked).queries.size() == 1);
  const ScanPlan cut = shelf.plan_for({.label = "", .scanner = "plain", .device = kCpu}, asked);
  REQUIRE(cut.queries.size() == 2);
  CHECK(cut.seconds == 2);
  CHECK(cut.queries[1].first_stencil == 1);
  CHECK(!cut.queries[1].query.count_only);
}

TEST_CASE("where nothing can answer, the most useful reason is given") {
  Shelf shelf({{"a-cpu", {-1}},
               {"b-cpu", {-1}},
               {"a-cuda", {1}},
               {"c-cpu", {.seconds = 0, .crashes = true}}});
  shelf.has_gpu = false;
  CHECK_THROWS_WITH(shelf.pick(), "a: not for me; b: not for me");
  CHECK_THROWS_WITH(shelf.pick("a"), "not for me");
  CHECK_THROWS_WITH(shelf.pick("a", "cuda"), "there is no GPU");
  CHECK_THROWS_WITH(shelf.pick("b", "cuda"), "it has no plugin for this device");
  CHECK_THROWS_AS(shelf.pick("c"), ScannerError);

  const ScannerSpec bad{
      .label = "a", .scanner = "a", .device = kCpu, .options = {{{"e.yaml", 7}, "stride", "0"}}};
  CHECK_THROWS_WITH(shelf.plan_for(bad, query(0, around(0, 0, 9), pattern("#"))),
                    "e.yaml:7: a: stride must be positive");
}

}  // namespace slimelab::test::selection_test
