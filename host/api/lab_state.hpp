#pragma once

#include <sstream>

#include "api/engine_pool.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

struct Lab::State {
  std::optional<std::filesystem::path> runs;
  host::EnginePool engines{};
};

/// The report of a command that prints to a stream, with what it has printed.
template <class Command>
Report with_text(Command command) {
  std::ostringstream out;
  Report report = command(out);
  report.text = std::move(out).str();
  return report;
}

}  // namespace slimelab
