// The main() of every test program. Tests tagged [cuda] need a GPU. Where there is none, a run of
// them says why and exits with 77, which ctest shows as skipped.
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <iostream>
#include <string_view>

#include "support/subject.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc > 1 && std::string_view(argv[1]).starts_with("[cuda]")) {
    if (const auto reason = slimelab::test::why_no_gpu()) {
      std::cout << "GPU tests skipped: " << *reason << '\n';
      return 77;
    }
  }
  return Catch::Session().run(argc, argv);
}
