// Two steps that the standard library spells at length.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace slimelab::host {

/// What `make` gives for each item.
template <class Items, class Make>
auto mapped(const Items& items, Make make) {
  std::vector<std::decay_t<std::invoke_result_t<Make&, decltype(*std::begin(items))>>> made;
  made.reserve(std::size(items));
  for (const auto& item : items) made.push_back(std::invoke(make, item));
  return made;
}

/// The first item for which `test` holds, or null.
template <class Items, class Test>
auto* first_where(Items& items, Test test) {
  const auto found = std::ranges::find_if(items, test);
  return found == std::end(items) ? nullptr : &*found;
}

}  // namespace slimelab::host
