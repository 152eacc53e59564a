// The command plugins.
#include <iosfwd>
#include <iostream>
#include <ostream>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "draw/table.hpp"
#include "engine/engine.hpp"
#include "experiment/read_experiment.hpp"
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

}  // namespace slimelab::host
