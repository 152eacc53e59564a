#include "answer/difference.hpp"

#include <fmt/format.h>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

std::string rows_text(uint64_t count, const std::vector<Row>& rows) {
  std::string text = counted(count, "hit") + ", first";
  for (size_t i = 0; i < std::min<size_t>(rows.size(), 3); ++i) {
    text += fmt::format(" ({},{})", rows[i].x, rows[i].z);
  }
  return text + fmt::format(" of seed {}", rows[0].seed);
}

}  // namespace

Difference difference(const RowSource& right, const RowSource& given, const Ranking& ranking) {
  Difference found;
  std::optional<Row> wanted = right();
  std::optional<Row> got = given();
  while (wanted || got) {
    if (wanted == got) {
      wanted = right();
      got = given();
    } else if (wanted && (!got || !ranking(*got, *wanted))) {
      found.add_missing(*std::exchange(wanted, right()));
    } else {
      found.add_extra(*std::exchange(got, given()));
    }
  }
  return found;
}

std::string difference_text(const Difference& found) {
  return fmt::format("missing: {}; extra: {}",
                     found.missing.empty() ? "none" : rows_text(found.missing_count, found.missing),
                     found.extra.empty() ? "none" : rows_text(found.extra_count, found.extra));
}

}  // namespace slimelab::host
