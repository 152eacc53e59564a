// A plugin loaded into this process, with the C ABI turned back into C++. Only workers, the web
// page and tests use it: the rest of the host runs no plugin code.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "plugin/plugin_info.hpp"

namespace slimelab::host {

/// Takes what a part reports. Nothing may be thrown from here: the caller is C.
class PartListener {
 public:
  virtual ~PartListener() = default;
  virtual void hits(std::span<const Hit> hits) = 0;
  virtual void count(uint64_t number) = 0;
  virtual void device_time(double seconds) = 0;
  virtual void figure(const char* name, double value, bool is_sum) = 0;

  /// count_under() is called only if this says what hits are counted by.
  virtual CountBy count_by() const { return CountBy::kNothing; }
  virtual void count_under(int64_t /*key*/, uint64_t /*number*/) {}
};

/// The ABI promises that loading, create, prepare and destroy never overlap.
std::mutex& setup_mutex();

/// Calls throw Declined, BadOption or std::runtime_error, with the plugin's own words.
class Library {
 public:
  /// Checks what a plugin's entry has returned, however it was loaded.
  explicit Library(const slimelab_scanner* scanner);

  const PluginInfo& info() const { return info_; }
  Devices devices() const;
  Plan plan(const Query& query, const OptionValues& options) const;

 private:
  friend class Instance;
  const slimelab_scanner* scanner_;
  PluginInfo info_;
};

/// A kind of file that holds a plugin. workers/plugin_sources.cpp lists them.
struct PluginSource {
  const char* ending;  ///< of such files' names
  const char* listed;  ///< how the path of one must end to be found in a plugin folder
  const char* worker;  ///< the program that loads it, within the installation

  /// It is its own source. An interpreter runs it, so a worker holds no other plugin, and has one
  /// thread.
  bool is_script;

  /// All that decide what the plugin does, with the file itself first.
  std::vector<std::filesystem::path> (*files)(const std::filesystem::path& file);
};

/// One thread's scanner.
class Instance {
 public:
  Instance(const Library& library, const OptionValues& options, uint32_t device_index = 0);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  void prepare(const Query& query);
  void run(uint64_t part, std::span<const int32_t> thresholds, PartListener& listener);

 private:
  struct Prepared;
  const slimelab_scanner* scanner_;
  void* instance_ = nullptr;
  std::unique_ptr<Prepared> prepared_;
};

}  // namespace slimelab::host
