#pragma once

#include "report/results.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

/// With no cases, it is that of a dry run or of an MPI rank that has only served.
struct Result::State : host::Results {
  std::optional<std::filesystem::path> folder{};
  bool is_stored = false;  ///< the folder has these results, and not only a journal

  /// Whether every case has an answer, and no scanner was at fault.
  bool went_well() const;
};

}  // namespace slimelab
