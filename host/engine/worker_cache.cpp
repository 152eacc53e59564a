#include "engine/worker_cache.hpp"

namespace slimelab::host {

PartScheduler* WorkerCache::find(const ScannerConfig& config, const Resources& resources) {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.config == config && entry.resources == resources;
  });
  if (found == entries_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found);
  found->is_of_this_call = true;
  return &found->scheduler;
}

PartScheduler& WorkerCache::add(const ScannerConfig& config, const Resources& resources,
                                PartScheduler scheduler) {
  entries_.push_front({config, resources, std::move(scheduler)});
  return entries_.front().scheduler;
}

void WorkerCache::dismiss(const PartScheduler& scheduler) {
  entries_.remove_if([&](const Entry& entry) { return &entry.scheduler == &scheduler; });
}

void WorkerCache::keep_only(
    const std::function<bool(const ScannerConfig&, const Resources&)>& is_wanted) {
  entries_.remove_if([&](const Entry& entry) {
    return entry.is_of_this_call && !is_wanted(entry.config, entry.resources);
  });
}

void WorkerCache::tidy() {
  entries_.remove_if([](Entry& entry) { return !entry.scheduler.is_alive(); });
  while (entries_.size() > kMostKept) entries_.pop_back();
  for (Entry& entry : entries_) entry.is_of_this_call = false;
}

uint32_t WorkerCache::count_on(const std::string& device) const {
  return std::ranges::count_if(
      entries_, [&](const Entry& entry) { return entry.config.plugin->info.device == device; });
}

std::set<std::string> WorkerCache::devices() const {
  std::set<std::string> names;
  for (const Entry& entry : entries_) names.insert(entry.config.plugin->info.device);
  return names;
}

void WorkerCache::end_workers_on(const std::string& device) {
  entries_.remove_if(
      [&](const Entry& entry) { return entry.config.plugin->info.device == device; });
}

}  // namespace slimelab::host
