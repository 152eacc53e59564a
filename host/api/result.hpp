#pragma once

#include "report/results.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

/// With no cases, it is that of a dry run or of an MPI rank that has only served.
struct Result::State : host::Results {
  std::optional<std::filesystem::path> folder{};
  std::optional<fs::path> stored_in{};  ///< if the hits, the report and the record were written

  std::vector<std::string> write_failures{};  ///< of what was asked for, once the answer was there
  bool is_resumed = false;

  /// Whether every case has an answer, and no scanner was at fault.
  bool went_well() const;
};

}  // namespace slimelab
