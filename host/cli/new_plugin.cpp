// The command new-plugin.
#include <fmt/format.h>

#include <iostream>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "embedded/CMakeLists.txt.hpp"
#include "embedded/README-python.md.hpp"
#include "embedded/README.md.hpp"
#include "embedded/climb.cpp.hpp"
#include "embedded/climb.py.hpp"
#include "embedded/cpu.c.hpp"
#include "embedded/cpu.cpp.hpp"
#include "embedded/cuda.cu.hpp"
#include "embedded/race-best-effort.yaml.hpp"
#include "embedded/race.yaml.hpp"
#include "embedded/scan.wgsl.hpp"
#include "embedded/scanner.py.hpp"
#include "embedded/webgpu.cpp.hpp"
#include "engine/engine.hpp"
#include "experiment/commands.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

struct Starter {
  bool in_c, in_python, has_cuda, has_webgpu, is_best_effort;

  std::map<std::string, std::string_view> files() const {
    std::map<std::string, std::string_view> all = {
        {"README.md", in_python ? embedded::README_python_md : embedded::README_md},
        {"race.yaml", is_best_effort ? embedded::race_best_effort_yaml : embedded::race_yaml}};
    if (in_python) {
      all["scanner.py"] = is_best_effort ? embedded::climb_py : embedded::scanner_py;
      return all;
    }
    all["CMakeLists.txt"] = embedded::CMakeLists_txt;
    all[in_c ? "cpu.c" : "cpu.cpp"] = in_c             ? embedded::cpu_c
                                      : is_best_effort ? embedded::climb_cpp
                                                       : embedded::cpu_cpp;
    if (has_cuda) all["cuda.cu"] = embedded::cuda_cu;
    if (has_webgpu)
      all.insert({{"scan.wgsl", embedded::scan_wgsl}, {"webgpu.cpp", embedded::webgpu_cpp}});
    return all;
  }

  /// The shared files are written for C++.
  std::string adapted(const std::string& text) const {
    if (in_python) return replaced(text, "plugin-dir: build", "plugin-dir: .");
    if (!in_c) return text;
    return replaced(replaced(text, "cpu.cpp", "cpu.c"), "LANGUAGES CXX",
                    has_cuda || has_webgpu ? "LANGUAGES C CXX" : "LANGUAGES C");
  }
};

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

int write_new_plugin(const Arguments& arguments) {
  const Value flags = checked_settings("new-plugin", arguments.flags);
  const Value* lang = flags.find("lang");
  const std::string language = lang ? lang->choice({"c++", "cpp", "c", "python", "py"}) : "c++";
  const Starter starter{language == "c", language.starts_with("py"), flags.is_on("cuda"),
                        flags.is_on("webgpu"), flags.is_on("best-effort")};
  for (const char* device : {"cuda", "webgpu"}) {
    if (flags.is_on(device) && (starter.in_python || starter.is_best_effort))
      flags.at(device).fail("a starter for a GPU goes with an exact scanner in C++ or C");
  }
  if (starter.in_c && starter.is_best_effort)
    flags.at("best-effort").fail("that starter is in C++ or Python");
  const std::string& name = arguments.words[0];
  check_plugin_name(name);
  if (exists(fs::symlink_status(name)))
    refuse("{} exists already; remove it, or choose another name", name);
  fs::create_directory(name);
  for (const auto& [file, text] : starter.files())
    write_file(fs::path(name) / file,
               replaced(starter.adapted(std::string(text)), "starter", name));

  std::cout << (starter.in_python
                    ? fmt::format("Wrote the project {0}/. To check and race it:\n\n"
                                  "  cd {0}\n"
                                  "  slimelab check scanner.py --quick\n",
                                  name)
                    : fmt::format("Wrote the project {0}/. To build, check and race it:\n\n"
                                  "  cd {0}\n"
                                  "  cmake -B build -DCMAKE_PREFIX_PATH={1}\n"
                                  "  cmake --build build\n"
                                  "  slimelab check {0} --plugin-dir build --quick\n",
                                  name, shell_word(installation_root())))
            << "  slimelab run race.yaml\n";
  return kDone;
}

}  // namespace slimelab::host
