#include "report/count_table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/numbers.hpp"
#include "report/speed.hpp"

namespace slimelab::host {

std::string expected_text(double expected) {
  if (expected >= 100 && expected < 1e18) return grouped(std::llround(expected));
  return expected >= 0.01 && expected < 100 ? fmt::format("{:.3g}", expected) : roughly(expected);
}

Table count_table(const Question& question, const std::vector<Count>& counts, size_t most) {
  const std::vector<std::string> names = question.stencil_names();
  Table table{{{count_by_text(question.count_by), true},
               {"name"},
               {"count", true},
               {"expected", true},
               {"against chance", true}}};
  for (const auto& [key, count, expected] :
       std::span(counts).first(std::min(most, counts.size()))) {
    const bool has_name =
        question.count_by == CountBy::kStencil && static_cast<size_t>(key) < names.size();
    table.rows.push_back({std::to_string(key), has_name ? names[key] : "", grouped(count),
                          expected_text(expected),
                          expected >= 1 ? ratio_text(count / expected) : ""});
  }
  if (counts.size() > most)
    table.rows.push_back({grouped(counts.size() - most) + " more", "", "", "", ""});
  table.drop_empty_columns();
  return table;
}

}  // namespace slimelab::host
