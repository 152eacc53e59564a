// What `compare` prints: runs side by side in a league table.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace slimelab::host {

struct NamedRecord {
  std::string name;
  Record record;
};

/// Ranks the scanners of each question, in `format`: table, markdown, csv or json. It fails if
/// the records differ on an answer; that question then gets no ranks.
Report print_league(std::ostream& out, const std::vector<NamedRecord>& records,
                    const std::string& format, const Context& context);

}  // namespace slimelab::host
