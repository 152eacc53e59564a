// A built-in scanner under test, run in this process without the rest of the host.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "plugin/library.hpp"
#include "query/counts.hpp"
#include "reference/hit.hpp"

std::ostream& operator<<(std::ostream& out, const slimelab_hit& hit);

namespace slimelab::test {

using namespace host;

/// The build folder or the package that holds this test program.
std::filesystem::path root();

/// The rows of a file in tests/answers/, without its header.
std::vector<std::vector<int64_t>> answer_rows(const std::string& name);

std::optional<std::string> why_no_gpu();

/// Runs `test` once for each vector target that a plugin is built for and this CPU has.
void for_each_vector_target(const std::function<void(const std::string& target)>& test);

/// The names of the others, which this CPU lacks.
std::string missing_vector_targets();

struct Scanned {
  std::vector<Hit> hits;  ///< in the order of hit_key(), with duplicates left in
  uint64_t count = 0;     ///< named and counted hits together
  double device_seconds = 0;
  uint64_t launches = 0;  ///< the times that some device time was reported
  std::map<std::string, double> figures;
};

class Subject {
 public:
  /// `plugin` is a library's name, such as "direct-cpu".
  explicit Subject(const std::string& plugin, OptionValues options = {});

  const PluginInfo& info() const { return library_.info(); }

  /// Throws Declined if the scanner does not take the query.
  Plan plan(const Query& query) const { return library_.plan(query, options_); }

  /// Runs every part, with the first stencil's threshold raised by `raise`.
  Scanned scan(const Query& query, int32_t raise = 0);
  Scanned scan_parts(const Query& query, const std::vector<uint64_t>& parts, int32_t raise = 0);
  std::vector<Hit> hits(const Query& query) { return scan(query).hits; }
  CountsByKey counts(const Query& query, CountBy by);

 private:
  Library library_;
  OptionValues options_;
  Instance instance_;
};

/// An exact pattern: "3x2", or rows of '#', '.' and '?' joined by '/'.
Stencil pattern(const std::string& text);

/// Weight 1 on the chunks with inner < dx² + dz² <= outer around the middle.
Stencil ring(int inner, int outer, int32_t threshold);

inline Query query(int64_t seed, Region region, Stencil stencil) {
  return {Seeds(seed), region, {std::move(stencil)}};
}

inline Region around(int64_t x, int64_t z, int64_t radius) {
  return {x - radius, z - radius, 2 * radius + 1, 2 * radius + 1};
}

/// Every anchor whose stencil lies inside the world.
inline Region world(const Stencil& stencil) {
  return {-1'874'999, -1'874'999, 3'749'999 - stencil.width, 3'749'999 - stencil.height};
}

}  // namespace slimelab::test
