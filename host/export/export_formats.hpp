// Rows as the bytes of a file for the game or its mods. docs/formats.md describes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "query/question.hpp"

namespace slimelab::host {

inline constexpr int64_t kMostWaypoints = 1000;

/// Waypoints are for the rows in the first one's world, and a plan is of the first.
struct Exported {
  const Question& question;
  std::vector<Row> rows;
  std::string name;
  bool is_partial = false;  ///< the search is not complete, and each file says so

  std::string label() const { return name + (is_partial ? " (partial search)" : ""); }
};

struct ExportFormat {
  std::string_view extension;
  bool needs_plan;
  std::string (*bytes)(const Exported&);
};

/// By the name's extension. Throws BadInput for one that is unknown.
const ExportFormat& export_format(const fs::path& file);

}  // namespace slimelab::host
