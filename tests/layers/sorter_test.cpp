#include "answer/sorter.hpp"

#include <random>

#include "support/catch.hpp"

namespace slimelab::test::sorter_test {

TEST_CASE("the sorter sorts on disk as in memory") {
  std::vector<uint32_t> values(GENERATE(0, 5, 4096, 5000, 50'000));
  std::generate(values.begin(), values.end(), std::mt19937(1));
  Sorter<uint32_t, std::less<>> sorter({}, 4096);
  for (const uint32_t value : values) sorter.add(value);
  sorter.finish();
  std::vector<uint32_t> sorted;
  for (auto reader = sorter.read(); const auto value = reader.next();) sorted.push_back(*value);
  std::sort(values.begin(), values.end());
  CHECK((sorted == values));
}

}  // namespace slimelab::test::sorter_test
