#include "report/check_scores.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "draw/table.hpp"

namespace slimelab::host {

void print_check_scores(std::ostream& out, const check::Outcome& outcome, const Context& context) {
  Table table{{{"topic"},
               {"passed", true},
               {"hits", true},
               {"declined", true},
               {"narrowed", true},
               {"too slow", true},
               {""}}};
  const auto unless_zero = [](uint64_t number) { return number != 0 ? grouped(number) : ""; };
  for (const check::Score& score : outcome.scores) {
    table.rows.push_back({score.topic, grouped(score.passed), grouped(score.hits),
                          unless_zero(score.declined), unless_zero(score.narrowed),
                          unless_zero(score.too_slow), score.failed ? "FAILED" : ""});
  }
  table.drop_empty_columns();
  table.print(out);
  out << '\n';
  for (const auto& [reason, times] : outcome.declines) {
    out << fmt::format("Declined {}: {}\n", counted(times, "time"), printable(reason));
  }
  if (!outcome.declines.empty()) out << '\n';
  if (!outcome.failure && !outcome.untried_options.empty()) {
    out << fmt::format("Options tried only at their defaults: {}. {} checks another value.\n\n",
                       printable(joined(outcome.untried_options, ", ")),
                       context.spelling("option", ""));
  }
}

}  // namespace slimelab::host
