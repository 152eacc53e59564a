// For an interpreter that runs scanners, as slimelab's Python package does.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

struct slimelab_scanner;  // see slimelab/abi.h

#pragma GCC visibility push(default)
namespace slimelab {

/// Makes this process, which slimelab has started with `argument`, the worker of the one plugin
/// that `load` returns. What that throws is the plugin's failure.
[[noreturn]] void serve_as_worker(
    std::string_view argument,
    const std::function<const slimelab_scanner*(const std::filesystem::path&)>& load);

}  // namespace slimelab
#pragma GCC visibility pop
