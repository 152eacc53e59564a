// What an outsider does: installs slimelab, starts a plugin and builds it against the package.
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/script.hpp"
#include "support/subject.hpp"

namespace slimelab::test::install_test {
namespace {

/// A grep that cannot read its files prints no match either, but exits with 2.
void check_no_match(Sandbox& box, const std::string& grep) {
  const Ended ended = box.shell(grep);
  INFO(grep << '\n' << ended.all());
  CHECK(ended.status == 1);
}

}  // namespace

TEST_CASE("a new plugin builds, passes and races in an installation that was moved", "[slow]") {
  Sandbox box;
  succeed(box, "cmake --install \"$BUILD\" --prefix first; mv first 'moved here'");
  CHECK(!exists(box.path("moved here/tests")));
  CHECK(!exists(box.path("moved here/lib/slimelab/plain-cpu.so")));
  check_no_match(box, "grep -rlF \"$SOURCE\" 'moved here'/{include,lib/cmake}");

  // The indented lines that it prints are the commands to type next.
  const std::string out = succeed(box,
                                  "PATH=\"$PWD/moved here/bin:$PATH\"\n"
                                  "slimelab new-plugin my_own-1 | grep '^  ' > next.sh\n"
                                  "source next.sh");
  CHECK_THAT(box.read("my_own-1/build/CMakeCache.txt"), has("moved here/lib/cmake/slimelab"));
  CHECK_THAT(out, has("my_own-1 on cpu passes"));
  CHECK_THAT(out, has("1 hit.\nFastest: "));
}

TEST_CASE("the library's example builds and runs against an installation that was moved") {
  Sandbox box;
  const std::string out = succeed(box, R"sh(
      cmake --install "$BUILD" --prefix first; mv first 'moved here'
      cmake -S "$SOURCE/docs/example" -B example -DCMAKE_PREFIX_PATH="$PWD/moved here" \
        -DCMAKE_CXX_FLAGS="$(sed -n 's/^CMAKE_CXX_FLAGS:STRING=//p' "$BUILD/CMakeCache.txt")"
      cmake --build example
      example/nearest 413563856)sh");
  CHECK_THAT(out, has("3x3 at block -45056, -31824"));
  CHECK_THAT(box.shell("example/nearest ''").err, has("the seed is empty"));
  CHECK_THAT(box.shell("nm -DC --defined-only 'moved here/lib/libslimelab.so'").out,
             has("slimelab::Lab::find") && !has("slimelab::host") && !has("SQLite"));
}

TEST_CASE("the library's headers go with the SDK's, and need no other") {
  Sandbox box;
  succeed(box, R"sh(
      printf '#include <slimelab/%s.hpp>\n' lab scanner exact redraw chance > all.cpp
      c++ -std=c++20 -fsyntax-only -I "$BUILD/include" all.cpp)sh");
  check_no_match(box, "grep -rh '#include <.*[./]' $SOURCE/host/include");
}

TEST_CASE("a project in C alone finds the build folder by the PATH") {
  Sandbox box;
  box.write("CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.22)\n"
            "project(mine C)\n"
            "find_package(slimelab 0.1 REQUIRED)\n"
            "slimelab_add_plugin(mine DEVICE cpu SOURCES mine.c)\n"
            "target_compile_definitions(mine-cpu PRIVATE NAME=\"mine\" FAULT=PLAIN)\n");
  const std::string out = succeed(
      box,
      "sed 's|abi-1/abi.h|slimelab/abi.h|' \"$SOURCE/tests/plugins/plain.c\" > mine.c\n"
      "cmake -B build; cmake --build build\n"
      "slimelab find --seed 61692151016558 -n 5 --center 51069,419124 --radius 9 --format csv "
      "--scanner mine --plugin-dir build");
  CHECK_THAT(out, has("61692151016558,51069,419124,25"));
}

TEST_CASE("the starter of a heuristic builds, passes and races by its score", "[slow]") {
  Sandbox box;
  const std::string out = succeed(
      box, "slimelab new-plugin climb --best-effort | grep '^  ' > next.sh\nsource next.sh");
  CHECK_THAT(out, has("climb on cpu passes") && has("gap to the optimum") &&
                      has("Best score in 500 ms: "));
}

TEST_CASE("new-plugin writes CUDA code only when asked") {
  Sandbox box;
  succeed(box, "slimelab new-plugin one; slimelab new-plugin two --cuda");
  CHECK(!exists(box.path("one/cuda.cu")));
  CHECK_THAT(box.read("two/cuda.cu"), has(".name = \"two\""));
  check_no_match(box, "grep -ri starter one two");
}

TEST_CASE("new-plugin refuses a bad or taken name, and overwrites nothing") {
  Sandbox box;
  box.write("mine/cpu.cpp", "my work");
  for (const auto& [name, cause] :
       std::vector<std::pair<std::string, std::string>>{{"mine", "exists already"},
                                                        {"fft", "taken by"},
                                                        {"auto", "has a meaning"},
                                                        {"Mine", "lower-case"},
                                                        {"../up", "lower-case"},
                                                        {"3d", "start with a letter"},
                                                        {"''", "cannot name a scanner"},
                                                        {"", "needs NAME"}}) {
    const Ended ended = box.run("new-plugin " + name);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(cause));
  }
  CHECK(box.shell("find . -mindepth 1").out == "./mine\n./mine/cpu.cpp\n");
  CHECK(box.read("mine/cpu.cpp") == "my work");
}

}  // namespace slimelab::test::install_test
