#include "api/stand_ins.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

/// The plugins that answered a request in the stored case.
std::vector<PluginRecord> plugins_used(const ScannerRequest& request, const CaseRecord& stored) {
  std::vector<PluginRecord> used;
  for (const ScannerResult& result : stored.results) {
    const PluginRecord* plugin = result.plugin();
    if (plugin == nullptr || result.scanner == kAuto) continue;
    const std::string label = result.base_label();
    const bool has_plain_label = label == result.scanner || label.starts_with(result.scanner + ' ');
    const bool is_it = !request.label.empty() ? label == request.label
                       : request.library.empty()
                           ? has_plain_label && result.scanner == request.name
                           : plugin->file == request.library.filename() && has_plain_label;
    if (is_it && std::ranges::count(used, plugin->hash, &PluginRecord::hash) == 0)
      used.push_back(*plugin);
  }
  return used;
}

class StandIns {
 public:
  StandIns(const Record& record, const SourceBuilds& built, Engine& engine,
           const std::vector<fs::path>& folders)
      : record_(record), built_(built), engine_(engine) {
    for (const fs::path& file : plugin_files(folders)) at_hand_[plugin_hash(file)] = file;
    std::set<std::string> preferred;
    for (const CaseRecord& stored : record.cases) {
      for (const ScannerResult& result : stored.results) {
        for (const PluginRecord& plugin : result.plugins)
          builds_[{plugin.name, plugin.device}].insert(plugin.hash);
      }
    }
    for (const auto& [name, hashes] : builds_) {
      for (const std::string& hash : hashes) {
        if (const auto file = file_for(hash)) preferred.insert(plugin_hash(*file));
      }
    }
    engine.catalog().prefer(std::move(preferred));
  }

  void choose(ScannerRequest& request, const std::vector<std::string>& devices,
              const CaseRecord& stored, bool is_trusted) {
    if (request.name == kAuto || (is_trusted && is_regular_file(request.library))) return;
    const std::vector<PluginRecord> used = plugins_used(request, stored);
    const fs::path library = std::exchange(request.library, {});
    if (request.name.empty()) {
      request.name = used.empty() ? name_in(library) : used[0].name;
    }
    const bool has_rivals = !used.empty() && builds_.at({used[0].name, used[0].device}).size() > 1;
    if (!library.empty() && !is_trusted && (used.empty() || !built_.in_place_of(used[0].hash))) {
      engine_.note_once(fmt::format(
          "The library {} is not loaded without {}; the scanner {} is looked up "
          "among your plugins.",
          in_quotes(library.string()), key_ref("trust", "true"), in_quotes(request.name)));
    }
    const bool is_on_its_device = used.size() == 1 && (devices.size() != 1 || devices[0] == kAuto ||
                                                       devices[0] == used[0].device);
    if (is_on_its_device && (!library.empty() || has_rivals)) {
      request.library = file_for(used[0].hash).value_or("");
      if (!request.library.empty()) return;
    }
    const Plugin* other = engine_.catalog().find(request.name);
    const bool is_taken =
        other != nullptr && has_rivals && !(library.empty() && other->is_built_in);
    if (other == nullptr || is_taken) request.missing = what_to_ask_for(request, used, is_taken);
  }

 private:
  std::optional<fs::path> file_for(const std::string& hash) const {
    if (auto file = built_.in_place_of(hash)) return file;
    return at_hand_.contains(hash) ? std::optional(at_hand_.at(hash)) : std::nullopt;
  }

  std::string what_to_ask_for(const ScannerRequest& request, const std::vector<PluginRecord>& used,
                              bool is_taken) const {
    std::vector<std::string> files;
    bool has_source = false;
    for (const PluginRecord& plugin : used) {
      files.push_back(
          fmt::format("{} (version {}, hash {})", plugin.file, plugin.version, plugin.hash));
      for (const Source& source : record_.sources)
        has_source |= source.builds.empty() || source.builds.contains(plugin.hash);
    }
    return fmt::format(
        "the scanner {} is missing{}. {}its folder as {}{}",
        in_quotes(request.label.empty() ? request.name : request.label),
        is_taken ? fmt::format(": the run raced several builds of {}, so no other stands in",
                               request.name)
                 : "",
        files.empty() ? "Give " : fmt::format("Ask for {}, and give ", joined(files, " or ")),
        key_ref("plugin-dir"),
        has_source && built_.folders().empty()
            ? "; or add " + key_ref("build-sources", "true") + ", which runs the entry's code"
            : "");
  }

  const Record& record_;
  const SourceBuilds& built_;
  Engine& engine_;
  std::map<std::string, fs::path> at_hand_;  ///< by hash
  std::map<std::pair<std::string, std::string>, std::set<std::string>>
      builds_;  ///< hashes by name and device
};

}  // namespace

void choose_stand_ins(Experiment& experiment, const Record& record, bool is_trusted,
                      const SourceBuilds& built, Engine& engine) {
  StandIns stand_ins(record, built, engine, experiment.controls.plugin_dirs);
  std::set<std::string> missing;
  bool has_any = false;
  for (size_t index = 0; index < experiment.cases.size(); ++index) {
    for (ScannerRequest& request : experiment.cases[index].scanners) {
      stand_ins.choose(request,
                       request.devices.empty() ? experiment.cases[index].devices : request.devices,
                       record.cases.at(index), is_trusted);
      has_any = has_any || request.missing.empty();
      missing.insert(request.missing);
    }
  }
  if (!has_any) throw BadInput(joined({missing.begin(), missing.end()}, "; "));
}

}  // namespace slimelab::host
