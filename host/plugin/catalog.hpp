// The plugins that can be found, and what they say of themselves. An accelerator's are left alone
// until they are wanted.
#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "base/files.hpp"
#include "plugin/messages.hpp"
#include "plugin/plugin_info.hpp"

namespace slimelab::host {

struct Plugin {
  fs::path file;
  PluginInfo info{};      ///< if it does not load: only a name and a device, from the file's name
  std::string problem{};  ///< why it does not load
  bool lacks_libraries = false;  ///< of its device, which is then the problem
  bool is_listed = false;        ///< it lies in a plugin folder, and was not only named by its path
  bool is_built_in = false;      ///< it came with the installation
  std::string stamp{};

  const Option* option(const std::string& name) const;

  /// "sieve on cpu"
  std::string title() const { return info.name + " on " + info.device; }
};

/// The scanner's name that a file's suggests.
std::string name_in(const fs::path& file);

/// A plugin names each device on a line of its own, or all of them in one.
std::string name_of(const Devices& devices, uint32_t index);

/// Whether the devices only imitate a GPU, as the ABI has a plugin say.
inline bool is_software(const Devices& devices) {
  return devices.names.ends_with(" (software)");
}

bool is_same(const Query& a, const Query& b);

/// Puts questions to a plugin's file, where a broken one cannot harm the host. Each call may throw
/// ScannerError, and what the same call of Library throws.
class Inspector {
 public:
  virtual ~Inspector() = default;
  virtual PluginInfo describe(const fs::path& file) = 0;
  virtual Devices devices(const fs::path& file) = 0;
  virtual Plan plan(const fs::path& file, const OptionValues& options, const Query& query) = 0;

  /// Says that plan() will be asked this, after all that was foreseen before.
  virtual void foresee(const AskPlan& /*question*/) {}

  /// For each GPU that a plugin has named, how many times as long as an H100 it takes.
  virtual std::vector<double> gpu_slowness(const std::vector<std::string>& names) {
    return std::vector(names.size(), 1.0);
  }

  /// As PluginSource has it.
  virtual std::string hash(const fs::path& /*file*/) { return ""; }

  /// What changes whenever the file is written or replaced.
  virtual std::string stamp(const fs::path& /*file*/) { return ""; }
};

class Catalog {
 public:
  /// `files` is sorted, and `inspector` outlives the catalog.
  Catalog(std::vector<fs::path> files, Inspector& inspector, fs::path built_in_folder = {})
      : files_(std::move(files)), inspector_(inspector), built_in_(std::move(built_in_folder)) {}

  /// Whether it is the catalog of these files, and no library that it knows has changed.
  bool is_current(const std::vector<fs::path>& files) const;

  /// Among plugins with one name, takes that with one of these hashes, or else the built-in one or
  /// the first.
  void prefer(std::set<std::string> hashes) { preferred_ = std::move(hashes); }

  /// Two plugins with one name are an error again, as they are at first.
  void prefer_none() { preferred_.reset(); }

  /// The plugins for a device.
  std::vector<const Plugin*> on(const std::string& device);
  const Plugin* find(const std::string& name, const std::string& device);
  const Plugin* find(const std::string& name);  ///< on the first device that has it
  const Plugin& load(const fs::path& file);

  /// Throws Unavailable if the plugin cannot run here, and ScannerError if it is broken.
  Devices devices(const Plugin& plugin);

  /// Whether it can run here, and not only in software.
  bool has_real_device(const Plugin& plugin);

  /// Inspector::gpu_slowness() of each of its devices. Throws what devices() throws.
  const std::vector<double>& slowness(const Plugin& plugin);

  /// Throws Declined, BadOption, or what devices() throws for a plugin that does not load.
  Plan plan(const Plugin& plugin, const OptionValues& options, const Query& query);

  /// Lets the plugin begin its plan while those before it are dealt with, if the query is so plain
  /// that every plugin gets it as it is.
  void foresee(const Plugin& plugin, const OptionValues& options, const Query& query);

  /// The hash of the plugin's file.
  const std::string& hash(const Plugin& plugin);

 private:
  const Plugin& load_canonical(const fs::path& file);
  bool is_preferred(const Plugin& plugin, const Plugin& to_other);

  std::vector<fs::path> files_;
  Inspector& inspector_;
  fs::path built_in_;
  std::list<Plugin> plugins_;
  std::optional<std::set<std::string>> preferred_;
  std::map<const Plugin*, std::variant<Devices, std::exception_ptr>> devices_;
  std::map<const Plugin*, std::vector<double>> slowness_;
  std::map<const Plugin*, std::string> hashes_;

  // A query is planned for its estimate and again for each round, so the last one's plans are kept.
  Query planned_query_;
  std::map<std::pair<const Plugin*, OptionValues>, std::variant<Plan, Declined>> plans_;
};

}  // namespace slimelab::host
