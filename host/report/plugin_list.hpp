#pragma once

#include <iosfwd>

#include "plugin/catalog.hpp"

namespace slimelab::host {

/// Every plugin, its options, and whether it can run here. `format` is table, csv or json.
void print_plugins(std::ostream& out, Catalog& catalog, const std::string& format);

}  // namespace slimelab::host
