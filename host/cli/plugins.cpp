#include <fmt/format.h>

#include <iostream>
#include <set>

#include "base/console.hpp"
#include "cli/command.hpp"
#include "experiment/experiment.hpp"
#include "plugin/catalog.hpp"
#include "record/hits_csv.hpp"
#include "report/table.hpp"

namespace slimelab::host {
namespace {

struct Listed {
  const Plugin* plugin;
  std::string status;  ///< ready, unavailable or broken
  std::string detail;
};

std::vector<Listed> list_plugins(Catalog& catalog) {
  std::vector<Listed> list;
  for (const char* device : {"cpu", "cuda"}) {
    for (const Plugin* plugin : catalog.on(device)) {
      try {
        list.push_back({plugin, "ready", catalog.devices(*plugin).names});
      } catch (const Unavailable& reason) {
        list.push_back({plugin, "unavailable", reason.what()});
      } catch (const ScannerError& error) {
        list.push_back({plugin, "broken", error.what()});
      }
    }
  }
  return list;
}

void print_plugin_tables(const std::vector<Listed>& list) {
  Table scanners{{{"scanner"}, {"device"}, {"version"}, {"status"}, {"method"}}};
  Table options{{{"scanner"}, {"device"}, {"option"}, {"default"}, {"meaning"}}};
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
  scanners.print(std::cout);
  for (const std::string& detail : details) std::cout << '\n' << printable(detail) << '\n';
  std::cout << '\n';
  options.print(std::cout);
}

Json json_of(const Listed& listed) {
  const PluginInfo& info = listed.plugin->info;
  Json json = {{"name", info.name},       {"device", info.device},
               {"version", info.version}, {"status", listed.status},
               {"detail", listed.detail}, {"summary", info.summary},
               {"build", info.build},     {"file", listed.plugin->file.string()},
               {"options", Json::array()}};
  for (const Option& option : info.options) {
    json["options"].push_back({{"name", option.name},
                               {"default", option.default_value},
                               {"choices", split(option.choices, "|")},
                               {"help", option.help}});
  }
  return json;
}

int show_plugins(const Arguments& arguments) {
  const Controls controls = read_controls(arguments.flags, {});
  Catalog catalog(controls.plugin_dirs, false);
  const std::vector<Listed> list = list_plugins(catalog);
  if (controls.format == "table") print_plugin_tables(list);
  if (controls.format == "csv") std::cout << "name,device,version,status,detail,file\n";
  Json all = Json::array();
  for (const Listed& listed : list) {
    all.push_back(json_of(listed));
    if (controls.format != "csv") continue;
    for (const std::string key : {"name", "device", "version", "status", "detail", "file"}) {
      std::cout << csv_cell(all.back().at(key)) << (key == "file" ? '\n' : ',');
    }
  }
  if (controls.format == "json") std::cout << json_text(all, 1) << '\n';
  if (catalog.on("cuda").empty())
    note("There are no CUDA plugins: the build found no CUDA Toolkit.");
  return kDone;
}

}  // namespace

Command plugins_command() {
  return {"plugins",
          "",
          "List the scanners, their options, and whether they can run here",
          "slimelab plugins --plugin-dir my-scanner/build",
          flags_of({}, {"plugin-dir", "format"}),
          show_plugins};
}

}  // namespace slimelab::host
