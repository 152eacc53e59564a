// What --dry-run prints.
#pragma once

#include <iosfwd>

#include "base/context.hpp"
#include "benchmark/benchmark.hpp"
#include "slimelab/lab/print_style.hpp"

namespace slimelab::host {

/// `format` is table, csv or json.
void print_estimates(std::ostream& out, const Experiment& experiment, const Estimates& estimates,
                     const std::string& format, PrintStyle style = {}, const Context& context = {});

}  // namespace slimelab::host
