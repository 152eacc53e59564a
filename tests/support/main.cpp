// The main() of every test program. It adds three things to Catch2's:
// - `--list-for-ctest` prints the cases for tests/register.cmake.
// - A run that skips something and fails nothing exits with 77, which ctest shows as skipped. So
//   does a run of tests tagged [cuda] where there is no GPU.
// - The tests get an empty cache folder in place of the user's.
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "support/catch.hpp"
#include "support/program.hpp"
#include "support/subject.hpp"

namespace slimelab::test {
namespace {

constexpr int kSkipped = 77;

bool has_skipped = false;

/// The argument that selects the case of this name.
std::string selector(const std::string& name) {
  std::string escaped;
  for (const char letter : name) {
    if (std::string_view("\\,[]\"~-").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

void print_case(const Catch::TestCaseInfo& info) {
  std::cout << "add_catch_case(";
  for (const std::string& argument : {fs::path(info.lineInfo.file).stem().string(), info.name,
                                      selector(info.name), info.tagsAsString()}) {
    std::cout << " [==[" << argument << "]==]";
  }
  std::cout << ")\n";
}

void list_for_ctest() {
  const auto& registry = Catch::getRegistryHub().getTestCaseRegistry();
#if __has_include(<catch2/catch_session.hpp>)
  for (const auto& test : registry.getAllTests()) print_case(test.getTestCaseInfo());
#else
  for (const auto& info : registry.getAllTests()) print_case(info);
#endif
}

}  // namespace

void skip(const std::string& reason) {
  std::cout << "Skipped: " << reason << '\n';
  has_skipped = true;
  SUCCEED();  // or ctest's run would fail for want of an assertion
}

}  // namespace slimelab::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace slimelab::test;
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--list-for-ctest") {
    list_for_ctest();
    return 0;
  }
  const Sandbox cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  if (first.starts_with("[cuda]")) {
    if (const auto reason = why_no_gpu()) {
      std::cout << "GPU tests skipped: " << *reason << '\n';
      return kSkipped;
    }
  }
  // Catch2 2 returns the number of failures, which may be 77.
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return has_skipped ? kSkipped : 0;
}
