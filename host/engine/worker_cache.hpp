// Workers that wait for their next scan, with their scanner set up and CUDA started.
#pragma once

#include <functional>
#include <list>
#include <set>

#include "engine/part_scheduler.hpp"
#include "schedule/resources.hpp"
#include "schedule/scanner_spec.hpp"

namespace slimelab::host {

class WorkerCache {
 public:
  /// The workers of a scanner, or null.
  PartScheduler* find(const ScannerConfig& config, const Resources& resources);

  PartScheduler& add(const ScannerConfig& config, const Resources& resources,
                     PartScheduler scheduler);
  void dismiss(const PartScheduler& scheduler);

  /// Of the workers that the current call has used, ends those for which `is_wanted` does not hold.
  void keep_only(const std::function<bool(const ScannerConfig&, const Resources&)>& is_wanted);

  /// Between calls: ends the workers of all but the scanners that were used last, and forgets any
  /// that have died.
  void tidy();

  /// The scanners that have workers on a device.
  uint32_t count_on(const std::string& device) const;
  std::set<std::string> devices() const;
  void end_workers_on(const std::string& device);

 private:
  static constexpr size_t kMostKept = 8;

  struct Entry {
    ScannerConfig config;
    Resources resources;
    PartScheduler scheduler;
    bool is_of_this_call = true;
  };

  std::list<Entry> entries_;  ///< the last one used comes first
};

}  // namespace slimelab::host
