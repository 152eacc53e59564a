// The SDK's building blocks, in plugin projects outside the checkout.
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/script.hpp"
#include "support/subject.hpp"

namespace slimelab::test::sdk_outside_test {
namespace {

/// A project that finds the build folder by the PATH, with the starter's scanner as cpu.cpp.
void write_project(Sandbox& box, const std::string& commands) {
  box.write("CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.22)\n"
            "project(mine CXX)\n"
            "find_package(slimelab REQUIRED)\n" +
                commands);
  succeed(box, "cp \"$SOURCE/sdk/starter/cpu.cpp\" .");
}

/// Libraries and headers are then looked for only in a folder that is not there.
const std::string kHideHighway =
    " -DCMAKE_FIND_ROOT_PATH=\"$PWD/none\" -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"
    " -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY";

const std::string kTaker = R"(
    using namespace slimelab;
    struct Best {
      int32_t least = 40;
      SLIMELAB_HD int32_t threshold() const { return least; }
      SLIMELAB_HD void begin(uint64_t) {}
      SLIMELAB_HD void take(const comb::Comb&, uint32_t, int32_t score) { least = score + 1; }
    };
    struct Combs {
      SLIMELAB_HD comb::Comb operator()(uint64_t root) const {
        return comb::comb_of(root, kStateMask, 0, 0);
      }
    };)";

}  // namespace

TEST_CASE(
    "the ring plugin builds against an installation that was moved, and agrees with density") {
  Sandbox box;
  succeed(box, R"sh(
      cmake --install "$BUILD" --prefix first; mv first 'moved here'
      cp -r "$SOURCE/docs/example/ring" .
      cmake -S ring -B build -DCMAKE_PREFIX_PATH="$PWD/moved here"
      cmake --build build)sh");
  CHECK_THAT(box.read("build/CMakeCache.txt"), has("moved here/lib/cmake/slimelab"));
  CHECK(std::stoi(succeed(box, "wc -l < ring/ring.cpp")) < 80);
  CHECK_THAT(succeed(box, "slimelab check build/ring-cpu.so"), has("ring on cpu passes"));

  const auto sites = [&](const std::string& scanner) {
    return box
        .run(
            "farm --seed 0 --mask chunks --radius 5000 --best 100 --device cpu --format csv "
            "--plugin-dir build --scanner " +
            scanner)
        .rows();
  };
  const std::vector<std::string> expected = sites("density");
  CHECK(expected.size() == 100);
  CHECK(sites("ring") == expected);
}

TEST_CASE("the manual shows the ring plugin as it is") {
  Sandbox box;
  const std::string page = succeed(box, "cat \"$SOURCE/docs/sdk.md\"");
  CHECK_THAT(page, has(succeed(box, "cat \"$SOURCE/docs/example/ring/ring.cpp\"")));
}

TEST_CASE("an outside plugin draws with repeats, and has Highway code of its own") {
  Sandbox box;
  write_project(box,
                "slimelab_add_plugin(drawn DEVICE cpu SOURCES cpu.cpp drawn.cpp\n"
                "                    LIBRARIES slimelab::bitmap)\n"
                "slimelab_add_plugin(lanes DEVICE cpu SOURCES cpu.cpp lanes.cpp\n"
                "                    LIBRARIES slimelab::highway)\n");
  box.write("drawn.cpp", R"(
      #include "slimelab/bitmap/cpu_repeats.hpp"
      #include "slimelab/bitmap/layout.hpp"
      using namespace slimelab;
      using namespace slimelab::bitmap;
      void draw(const Query& query, uint32_t* words) {
        const Layout layout(query, {window_of(query.stencil().cells), 1e-8, 0, 0}, kCpuDevice, true);
        layout.for_each_tile(layout.piece(0), [&](const Tile& tile) {
          draw_repeats(RepeatColumns(tile, query.seeds), tile.z.start, tile.z.repeats, words, kPitch);
        });
      })");
  box.write("lanes.cpp", R"(
      #undef HWY_TARGET_INCLUDE
      #define HWY_TARGET_INCLUDE "lanes.cpp"
      #include <hwy/foreach_target.h>
      #include <hwy/highway.h>
      #include "slimelab/simd/rule-inl.hpp"
      HWY_BEFORE_NAMESPACE();
      namespace mine::HWY_NAMESPACE {
      size_t lanes() { return hwy::HWY_NAMESPACE::Lanes(slimelab::simd::HWY_NAMESPACE::Tag()); }
      }
      HWY_AFTER_NAMESPACE();
      #if HWY_ONCE
      namespace mine {
      HWY_EXPORT(lanes);
      size_t best_lanes() { return HWY_DYNAMIC_DISPATCH(lanes)(); }
      }
      #endif
      )");
  succeed(box, "cmake -B build; cmake --build build");
  CHECK(exists(box.path("build/drawn-cpu.so")));
  CHECK_THAT(succeed(box, "ldd build/lanes-cpu.so"), has("libhwy"));
}

TEST_CASE("the other building blocks need no Highway") {
  Sandbox box;
  write_project(box, "slimelab_add_plugin(mine DEVICE cpu SOURCES cpu.cpp uses.cpp)\n");
  box.write("uses.cpp", R"(
      #include "slimelab/bit_sums.hpp"
      #include "slimelab/circle.hpp"
      #include "slimelab/comb/cost.hpp"
      #include "slimelab/comb/cpu_team.hpp"
      #include "slimelab/parity/lines.hpp"
      #include "slimelab/parity/roots.hpp"
      #include "slimelab/peeling.hpp"
      #ifdef HWY_MAJOR
      #error Highway was included
      #endif)" + kTaker + R"(
      double use(const Query& query, Sink& sink) {
        const parity::ParityTable table;
        auto read = [&](uint32_t z, uint32_t& bits) { bits = parity::Line(table, 0).word(z, {}); };
        BitSums<uint32_t, 8> sums;
        sums.add(0, 100, read);
        Best best;
        comb::solve_on_cpu(query.stencil(), query.salt(), Combs(), comb::kRoots, best);
        peeling::Finder(query, 0).take_trace(0, 0, 0, 5, sink);
        return sums.planes[0] + parity::parity_table({})[0] + parity::draw_is_even(1) +
               circle::circle_cell(0, 1).point(0, circle::kMiddleScramble) +
               comb::comb_cost(kCpuSdkPrices.comb, query, comb::kSteps).shared;
      })");
  succeed(box, "cmake -B build" + kHideHighway + "; cmake --build build");
  CHECK_THAT(box.read("build/CMakeCache.txt"), has("SLIMELAB_HIGHWAY_LIBRARY-NOTFOUND"));
  CHECK_THAT(succeed(box, "ldd build/mine-cpu.so"), has("libc.") && !has("libhwy"));

  const Ended ended = box.shell("cmake -S \"$SOURCE/docs/example/ring\" -B ring" + kHideHighway);
  CHECK(ended.status != 0);
  CHECK_THAT(ended.err, has("slimelab::bitmap needs Highway"));
}

TEST_CASE("an outside plugin compiles the building blocks for the GPU") {
  Sandbox box;
  if (!fs::exists(root() / "lib/slimelab/direct-cuda.so") ||
      box.shell("command -v nvcc").status != 0)
    return skip("it needs a build with CUDA, and nvcc on the PATH");
  write_project(box,
                "slimelab_enable_cuda()\n"
                "slimelab_add_plugin(mine DEVICE cuda SOURCES cuda.cu uses.cu)\n");
  succeed(box, R"sh(
      { echo '#include "slimelab/bitmap/cuda_draw.cuh"'; cat "$SOURCE/sdk/starter/cuda.cu"; } > cuda.cu)sh");
  box.write("uses.cu", R"(
      #include "slimelab/bitmap/cuda_pipeline.cuh"
      #include "slimelab/bitmap/cuda_strip.cuh"
      #include "slimelab/comb/cuda_team.cuh"
      #include "slimelab/cuda/traces.cuh"
      )" + kTaker + R"(
      using namespace slimelab::bitmap;
      __global__ void search(Tile tile, Bitmap words, cuda::HitWriter out) {
        const Strip<false> strip(tile, words, 0, 0);
        if (strip.word({}, {0, 0}) != 0) out.push(0, tile.x.start, tile.z.start, 0);
      }
      void use(const Query& query, View<SeedRun> seeds, cuda::HitBuffer& hits, Sink& sink) {
        const Layout layout(query, {{}, 1e-11, 0, 0}, kCudaDevice, false);
        const Drawing drawing = drawing_for<Leaning::kNeither>(layout, {seeds, query.salt()});
        Pipeline pipeline;
        pipeline.prepare(layout, [](const Tile&) { return size_t{0}; });
        peeling::collect_traces(hits, {query, 0}, 5, sink, [&](cuda::HitWriter out) {
          pipeline.start(drawing, layout.largest_tile(),
                         [&](const Tile& tile, const Bitmap& words, cudaStream_t stream) {
                           search<<<1, 32, 0, stream>>>(tile, words, out);
                         });
        });
        comb::GpuSolver<Combs, Best> solver;
        solver.prepare(query.stencil(), query.salt());
        solver.start({}, 0, comb::kRoots, {});
      })");
  succeed(box, "cmake -B build -DCMAKE_CUDA_ARCHITECTURES=80-virtual; cmake --build build");
  CHECK(exists(box.path("build/mine-cuda.so")));
}

}  // namespace slimelab::test::sdk_outside_test
