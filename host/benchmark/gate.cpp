#include "benchmark/gate.hpp"

#include <algorithm>

namespace slimelab::host {
namespace {

bool is_unchanged(const Change& change) {
  const PluginRecord* then = change.then->plugin();
  const PluginRecord* now = change.now->plugin();
  return then != nullptr && now != nullptr && then->hash == now->hash &&
         then->options == now->options && then->lanes == now->lanes;
}

const Change* baseline_of(const Change& change, const std::vector<Change>& all,
                          const std::string& label) {
  const auto is_rival = [&](const Change& other) {
    return other.is_timed() && other.then->device_used() == change.then->device_used();
  };
  if (std::ranges::count_if(all, is_rival) < 2) return nullptr;
  const auto found = std::ranges::find_if(all, [&](const Change& other) {
    return is_rival(other) && (label.empty() ? is_unchanged(other) : other.then->label == label);
  });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

std::vector<Change> changes_between(const std::vector<ScannerResult>& then,
                                    const std::vector<ScannerResult>& now,
                                    const std::string& baseline) {
  std::vector<Change> changes;
  for (const ScannerResult& old : then) {
    if (!has_speed(old)) continue;
    const auto same = std::ranges::find_if(now, [&](const ScannerResult& result) {
      return result.label == old.label && (result.device_used() == old.device_used() ||
                                           (!has_speed(result) && result.device == old.device));
    });
    changes.push_back({&old, same == now.end() ? nullptr : &*same});
  }
  for (Change& change : changes) {
    if (!change.is_timed()) continue;
    const Change* base = baseline_of(change, changes, baseline);
    if (base != nullptr) change.baseline = base->then;
    change.slowdown =
        Interval(base == nullptr || base == &change ? unpaired_speed(*change.then, *change.now)
                                                    : paired_speed(*change.then, *base->then) -
                                                          paired_speed(*change.now, *base->now));
  }
  return changes;
}

}  // namespace slimelab::host
