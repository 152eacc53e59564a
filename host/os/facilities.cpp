#include "answer/sorter.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace slimelab::host {

void sort_run(std::span<uint64_t> values, std::less<> /*less*/) {
  hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
}

void merge_stretches(std::span<uint64_t> values, std::span<const size_t> /*ends*/,
                     std::less<> less) {
  sort_run(values, less);
}

}  // namespace slimelab::host
