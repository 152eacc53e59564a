#include "plugin/messages.hpp"

namespace slimelab::host {

void merge(Figures& figures, const std::string& name, Figure figure) {
  const auto [kept, is_new] = figures.try_emplace(name, figure);
  if (is_new) return;
  double& value = kept->second.value;
  value = figure.is_sum ? value + figure.value : std::max(value, figure.value);
}

}  // namespace slimelab::host
