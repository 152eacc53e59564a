#include "schedule/pace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace slimelab::host {
namespace {

constexpr double kFastest = 0.1, kSlowest = 30;
constexpr double kShortest = 0.05;  // seconds

}  // namespace

Pace::Pace(const std::string& text) {
  for (const std::string& line : split(text, "\n")) {
    const std::vector<std::string> words = split(line, " ");
    const double pace = words.size() == 3 ? try_number(words[2]).value_or(0) : 0;
    if (pace >= kFastest && pace <= kSlowest) paces_[words[0]][words[1]] = pace;
  }
}

double Pace::of_device(const std::string& device) const {
  std::vector<double> all = {1};
  if (paces_.contains(device)) {
    for (const auto& [name, pace] : paces_.at(device)) all.push_back(pace);
  }
  std::ranges::sort(all);
  return std::sqrt(all[(all.size() - 1) / 2] * all[all.size() / 2]);
}

double Pace::of(const PluginInfo& plugin) const {
  const double usual = of_device(plugin.device);
  if (!paces_.contains(plugin.device) || !paces_.at(plugin.device).contains(plugin.name))
    return usual;
  return std::clamp(paces_.at(plugin.device).at(plugin.name), usual / 2, usual * 2);
}

// Each scan moves the pace a part of the way to its own, the longer the further, and by a factor of
// four at most.
bool Pace::learn(const PluginInfo& plugin, double planned, double real) {
  if (planned < kShortest / kSlowest || real < kShortest) return false;
  const double before = of(plugin);
  const double step =
      std::pow(std::clamp(real / planned / before, 0.25, 4.0), std::min(0.2 + real / 2, 0.7));
  const bool is_new = !paces_[plugin.device].contains(plugin.name);
  paces_[plugin.device][plugin.name] = std::clamp(before * step, kFastest, kSlowest);
  return is_new || std::abs(step - 1) > 0.03;
}

std::string Pace::text() const {
  std::string text;
  for (const auto& [device, plugins] : paces_) {
    for (const auto& [name, pace] : plugins)
      text += fmt::format("{} {} {:.3g}\n", device, name, pace);
  }
  return text;
}

}  // namespace slimelab::host
