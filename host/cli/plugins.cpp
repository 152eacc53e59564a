// The commands plugins and new-plugin.
#include <iosfwd>
#include <iostream>
#include <ostream>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "draw/table.hpp"
#include "embedded/CMakeLists.txt.hpp"
#include "embedded/README.md.hpp"
#include "embedded/cpu.c.hpp"
#include "embedded/cpu.cpp.hpp"
#include "embedded/cuda.cu.hpp"
#include "embedded/race.yaml.hpp"
#include "engine/engine.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "plugin/catalog.hpp"
#include "present/json_output.hpp"
#include "present/row_writer.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

struct Listed {
  const Plugin* plugin;
  std::string status;  ///< ready, unavailable or broken
  std::string detail;
};

std::vector<Listed> list_plugins(Catalog& catalog) {
  std::vector<Listed> list;
  for (const std::string& device : device_names()) {
    for (const Plugin* plugin : catalog.on(device)) {
      try {
        list.push_back(
            {plugin, "ready", joined(split(catalog.devices(*plugin).names, "\n"), "; ")});
      } catch (const Unavailable& reason) {
        list.push_back({plugin, "unavailable", reason.what()});
      } catch (const ScannerError& error) {
        list.push_back({plugin, "broken", error.what()});
      }
    }
  }
  return list;
}

void print_plugin_tables(std::ostream& out, const std::vector<Listed>& list) {
  Table scanners{{"scanner", "device", "version", "status", "method"}};
  Table options{{"scanner", "device", "option", "default", "meaning"}};
  std::set<std::string> details;
  for (const auto& [plugin, status, detail] : list) {
    const PluginInfo& info = plugin->info;
    scanners.rows.push_back({info.name, info.device, info.version, status, info.summary});
    if (!detail.empty()) details.insert(fmt::format("{}, {}: {}", info.device, status, detail));
    for (const Option& option : info.options) {
      options.rows.push_back(
          {info.name, info.device, option.name, option.default_value,
           option.help + (option.choices.empty() ? "" : " (" + option.choices + ")")});
    }
  }
  scanners.print(out);
  for (const std::string& detail : details) out << '\n' << printable(detail) << '\n';
  out << '\n';
  options.print(out);
}

void print_plugin_csv(std::ostream& out, const std::vector<Listed>& list) {
  out << "name,device,version,status,detail,file\n";
  for (const auto& [plugin, status, detail] : list) {
    const PluginInfo& info = plugin->info;
    out << fmt::format("{},{},{},{},{},{}\n", csv_cell(info.name), info.device,
                       csv_cell(info.version), status, csv_cell(detail), csv_cell(plugin->file));
  }
}

void print_plugin_json(std::ostream& out, const std::vector<Listed>& list) {
  OutputJson all = OutputJson::array();
  for (const auto& [plugin, status, detail] : list) {
    const PluginInfo& info = plugin->info;
    OutputJson options = OutputJson::array();
    for (const Option& option : info.options) {
      options.push_back({{"choices", split(option.choices, "|")},
                         {"default", option.default_value},
                         {"help", option.help},
                         {"name", option.name}});
    }
    all.push_back({{"build", info.build},
                   {"detail", detail},
                   {"device", info.device},
                   {"file", plugin->file.string()},
                   {"name", info.name},
                   {"options", options},
                   {"status", status},
                   {"summary", info.summary},
                   {"version", info.version}});
  }
  out << output_text(all) << '\n';
}

/// Every plugin, its options, and whether it can run here. `format` is table, csv or json.
void print_plugins(std::ostream& out, Catalog& catalog, const std::string& format) {
  const std::vector<Listed> list = list_plugins(catalog);
  if (format == "table") print_plugin_tables(out, list);
  if (format == "csv") print_plugin_csv(out, list);
  if (format == "json") print_plugin_json(out, list);
}

void check_plugin_name(const std::string& name) {
  constexpr size_t kLongest = 40;
  if (name.empty() || name.size() > kLongest || name[0] < 'a' || name[0] > 'z' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    refuse(
        "{} cannot name a scanner: use up to {} lower-case letters, digits, '-' and '_', and start "
        "with a letter",
        in_quotes(name), kLongest);
  }
  if (name == kAuto || name == "null")
    refuse("'{}' has a meaning in experiments; choose another name", name);
  Engine engine(plugin_files({}), false);
  if (const Plugin* other = engine.catalog().find(name))
    refuse("the name '{}' is taken by {}; choose another", name, other->file.string());
}

}  // namespace

int show_plugins(const Arguments& arguments) {
  const Controls controls = read_controls(value_of(arguments.flags), {});
  Engine engine(plugin_files(controls.plugin_dirs), false);
  print_plugins(std::cout, engine.catalog(), controls.format);
  for (const DeviceKind& kind : kDeviceKinds) {
    if (kind.is_accelerator && engine.catalog().on(kind.name).empty())
      print_note(
          fmt::format("There are no {} plugins: {}; {}.", kind.name, kind.missing, kind.advice));
  }
  return kDone;
}

int write_new_plugin(const Arguments& arguments) {
  const Value flags = checked_settings("new-plugin", arguments.flags);
  const bool in_c = flags.find("lang") && flags.at("lang").choice({"c++", "cpp", "c"}) == "c";
  const std::string& name = arguments.words[0];
  check_plugin_name(name);
  if (exists(fs::symlink_status(name)))
    refuse("{} exists already; remove it, or choose another name", name);
  fs::create_directory(name);
  const auto write = [&](const char* file, std::string_view text) {
    std::string own(text);
    if (in_c) own = replaced(own, "cpu.cpp", "cpu.c");
    if (in_c)
      own =
          replaced(own, "LANGUAGES CXX", arguments.has("cuda") ? "LANGUAGES C CXX" : "LANGUAGES C");
    write_file(fs::path(name) / file, replaced(own, "starter", name));
  };
  write("CMakeLists.txt", embedded::CMakeLists_txt);
  write("README.md", embedded::README_md);
  write("race.yaml", embedded::race_yaml);
  write(in_c ? "cpu.c" : "cpu.cpp", in_c ? embedded::cpu_c : embedded::cpu_cpp);
  if (arguments.has("cuda")) write("cuda.cu", embedded::cuda_cu);

  std::cout << fmt::format(
      "Wrote the project {0}/. To build, check and race it:\n\n"
      "  cd {0}\n"
      "  cmake -B build -DCMAKE_PREFIX_PATH={1}\n"
      "  cmake --build build\n"
      "  slimelab check {0} --plugin-dir build\n"
      "  slimelab run race.yaml\n",
      name, shell_word(installation_root()));
  return kDone;
}

}  // namespace slimelab::host
