// The plugins that can be found. They are asked about themselves through a worker, so that a broken
// one cannot harm the host, and CUDA plugins are left alone until they are wanted.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "workers/connection.hpp"

namespace slimelab::host {

struct Plugin {
  fs::path file;
  PluginInfo info;      ///< if it does not load: only a name and a device, from the file's name
  std::string problem;  ///< why it does not load
  bool is_listed;       ///< it lies in a plugin folder, and was not only named by its path

  const Option* option(const std::string& name) const;
};

class Catalog {
 public:
  /// Looks beside the program, in `folders` and in those of SLIMELAB_PLUGIN_PATH.
  Catalog(const std::vector<fs::path>& folders, bool in_process);

  /// The plugins for "cpu" or "cuda". Two with one name are an error.
  std::vector<const Plugin*> on(const std::string& device);
  const Plugin* find(const std::string& name, const std::string& device);
  const Plugin& load(const fs::path& file);

  /// Throws Unavailable if the plugin cannot run here, and ScannerError if it is broken.
  Devices devices(const Plugin& plugin);

  /// Throws Declined, BadOption, or what devices() throws for a plugin that does not load.
  Plan plan(const Plugin& plugin, const OptionValues& options, const Query& query);

  void set_time_limit(double seconds) { time_limit_ = seconds; }
  bool in_process() const { return in_process_; }

 private:
  Json ask(const fs::path& file, Json request);

  std::vector<fs::path> files_;
  bool in_process_;
  double time_limit_ = 30;
  std::list<Plugin> plugins_;
  std::map<const Plugin*, Devices> devices_;  ///< a count of 0 comes with the reason for it
  std::unique_ptr<WorkerConnection> inspector_;
};

}  // namespace slimelab::host
