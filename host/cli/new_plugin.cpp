#include <fmt/format.h>

#include <iostream>

#include "cli/command.hpp"
#include "embedded/CMakeLists.txt.hpp"
#include "embedded/README.md.hpp"
#include "embedded/cpu.c.hpp"
#include "embedded/cpu.cpp.hpp"
#include "embedded/cuda.cu.hpp"
#include "embedded/race.yaml.hpp"
#include "engine/engine.hpp"
#include "experiment/commands.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

void check_plugin_name(const std::string& name) {
  constexpr size_t kLongest = 40;
  if (name.empty() || name.size() > kLongest || name[0] < 'a' || name[0] > 'z' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw BadInput(
        fmt::format("{} cannot name a scanner: use up to {} lower-case letters, digits, '-' and "
                    "'_', and start with a letter",
                    in_quotes(name), kLongest));
  }
  if (name == kAuto || name == "null") {
    throw BadInput(fmt::format("'{}' has a meaning in experiments; choose another name", name));
  }
  Engine engine(plugin_files({}), false);
  if (const Plugin* other = engine.catalog().find(name))
    throw BadInput(
        fmt::format("the name '{}' is taken by {}; choose another", name, other->file.string()));
}

}  // namespace

int write_new_plugin(const Arguments& arguments) {
  const Value flags = checked_settings("new-plugin", arguments.flags);
  const bool in_c = flags.find("lang") && flags.at("lang").choice({"c++", "cpp", "c"}) == "c";
  const std::string& name = arguments.words[0];
  check_plugin_name(name);
  if (exists(fs::symlink_status(name))) {
    throw BadInput(fmt::format("{} exists already; remove it, or choose another name", name));
  }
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
