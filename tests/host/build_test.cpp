// How a build chooses its GPU code and its run paths, with an nvcc and an nvidia-smi that are
// mocks.
#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/subject.hpp"

namespace slimelab::test::build_test {
namespace {

constexpr const char* kCuda13 = "75 80 86 87 88 89 90 100 110 103 120 121";
constexpr const char* kCuda12 = "50 52 60 61 70 75 80 86 87 89 90";

/// What looking for CUDA says on a machine with these cards. The nvcc knows those architectures,
/// and takes no C++ compiler but `old-g++` if the variable PICKY is set.
std::string look_for_cuda(const std::string& cards, const std::string& known,
                          const std::string& arguments = "", const std::string& variables = "") {
  Sandbox box;
  box.write("mocks/nvidia-smi", "#!/bin/sh\nfor card in " + cards + "; do echo $card; done\n");
  box.write("mocks/nvcc", "#!/bin/sh\nknown='" + known + "'" + R"sh(
      case "$PICKY $*" in
        *--version) echo 'Cuda compilation tools, release 12.4, V12.4.131' ;;
        *--list-gpu-code) printf 'sm_%s\n' $known ;;
        *old-g++*) ;;
        yes*) echo 'error: unsupported GNU version!' >&2; exit 1 ;;
      esac)sh");
  box.write("look.cmake",
            "include($ENV{SOURCE}/sdk/cmake/slimelabCuda.cmake)\n"
            "_slimelab_find_cuda(PTX 75 80)\n"
            "message(\"<${SLIMELAB_HAS_CUDA} ${CMAKE_CUDA_ARCHITECTURES}>\")\n");
  return box
      .shell("chmod +x mocks/*; unset CUDACXX CUDAHOSTCXX CUDAARCHS; export SOURCE\n" + variables +
             " PATH=$PWD/mocks:$PATH cmake " + arguments + " -P look.cmake")
      .all();
}

/// The lines of `readelf` with the run paths of the programs and libraries under `folders`, each
/// after the name of its file.
std::string run_paths(Sandbox& box, const std::string& folders) {
  return box
      .shell("find " + folders +
             R"sh( -name CMakeFiles -prune -o -type f \( -name '*.so' -o -executable \) -print |
      while read -r file; do
        readelf -d "$file" | grep -H --label="$file" -E 'R(UN)?PATH'
      done)sh")
      .out;
}

bool has_empty_entry(const std::string& lines) {
  return std::ranges::any_of(std::array{"[:", "::", ":]", "[]"},
                             [&](const char* sign) { return lines.find(sign) != lines.npos; });
}

}  // namespace

TEST_CASE("a source build has machine code for the cards present, and PTX for others") {
  CHECK_THAT(look_for_cuda("8.6", kCuda13), has("<ON 75-virtual;80-virtual;86-real>"));
  CHECK_THAT(look_for_cuda("12.0 7.5 12.0", kCuda13), has("80-virtual;120-real;75-real>"));
  CHECK_THAT(look_for_cuda("", kCuda13), has("<ON 75-virtual;80-virtual;90-real>"));
  CHECK_THAT(look_for_cuda("12.0", kCuda12), has("<ON 75-virtual;80-virtual;90-real>"));
  CHECK_THAT(look_for_cuda("6.1", kCuda12), has("too old") && !has("61-real"));
}

TEST_CASE("the architectures can be every one, the native ones or a list") {
  const std::string set = "-DSLIMELAB_ARCHITECTURES=";
  CHECK_THAT(look_for_cuda("", kCuda13, set + "every"),
             has("<ON 75-real;80-real;86-real;89-real;90-real;100-real;120>"));
  CHECK_THAT(look_for_cuda("", kCuda12, set + "every"),
             has("<ON 75-real;80-real;86-real;89-real;90>"));
  CHECK_THAT(look_for_cuda("8.9", kCuda13, set + "native"), has("<ON 89-real>"));
  CHECK_THAT(look_for_cuda("", kCuda13, set + "native"), has("<OFF >") && has("no NVIDIA GPU"));
  CHECK_THAT(look_for_cuda("8.9", kCuda13, set + "'75-virtual;90'"), has("<ON 75-virtual;90>"));
  CHECK_THAT(look_for_cuda("8.9", kCuda13, "-DCMAKE_CUDA_ARCHITECTURES=80"), has("<ON 80>"));
}

TEST_CASE("an nvcc that rejects the compiler is quoted, and the remedy works") {
  CHECK_THAT(
      look_for_cuda("8.6", kCuda12, "", "PICKY=yes"),
      has("<OFF >") && has("unsupported GNU version") && has("CUDAHOSTCXX=") && !has("was found"));
  CHECK_THAT(look_for_cuda("8.6", kCuda12, "", "PICKY=yes CUDAHOSTCXX=old-g++"), has("<ON "));
}

TEST_CASE("an empty entry in a run path is seen") {
  const std::string path = GENERATE(":/a", "/a::/b", "/a:");
  Sandbox box;
  box.shell("echo 'int a;' | cc -shared -x c - -o bad.so -Wl,-rpath," + path);
  const std::string found = run_paths(box, ".");
  CHECK_THAT(found, has("bad.so:"));
  CHECK(has_empty_entry(found));
}

TEST_CASE("nothing that is built looks for libraries in the current folder") {
  Sandbox box;
  const std::string found = run_paths(box, "'" + root().string() + "'/{bin,lib,tests}");
  INFO(found);
  CHECK_THAT(found, has("bin/slimelab:") && has("lib/libslimelab.so:") && has("tests/test-host:"));
  CHECK(!has_empty_entry(found));
}

TEST_CASE("nor does an outsider's plugin, which still finds its own libraries") {
  Sandbox box;
  box.write("helper.c", "int helper(void) { return 1; }\n");
  box.write("mine.c", "int helper(void);\nint slimelab_plugin(void) { return helper(); }\n");
  box.write("CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.22)\n"
            "project(mine C)\n"
            "find_package(slimelab REQUIRED)\n"
            "slimelab_add_plugin(mine DEVICE cpu SOURCES mine.c)\n"
            "add_library(helper SHARED helper.c)\n"
            "set_target_properties(helper PROPERTIES LIBRARY_OUTPUT_DIRECTORY helpers)\n"
            "target_link_libraries(mine-cpu PRIVATE helper)\n"
            "install(TARGETS mine-cpu DESTINATION lib)\n");
  const Ended built = box.shell(
      "cmake -B build && cmake --build build && cmake --install build --prefix installed");
  INFO(built.all());
  REQUIRE(built.status == 0);
  const std::string found = run_paths(box, "build installed");
  INFO(found);
  CHECK_THAT(found, has("build/mine-cpu.so:"));
  CHECK(!has_empty_entry(found));
  CHECK_THAT(box.shell("ldd build/mine-cpu.so").out, has("helpers/libhelper.so"));
}

}  // namespace slimelab::test::build_test
