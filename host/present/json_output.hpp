// JSON for `--format json`. Its fields stay in the order in which they are given.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

#include "base/printable.hpp"
#include "present/hits_csv.hpp"
#include "slimelab/lab/answers.hpp"

namespace slimelab::host {

using OutputJson = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file name may have, become U+FFFD.
inline std::string output_text(const OutputJson& json) {
  return with_escapes(json.dump(1, ' ', false, OutputJson::error_handler_t::replace));
}

/// The fields of an object as a line of CSV.
inline void print_csv_line(std::ostream& out, const OutputJson& fields) {
  const char* separator = "";
  for (const auto& field : fields) {
    out << std::exchange(separator, ",")
        << (field.is_string() ? csv_cell(field)
            : field.is_null() ? ""
                              : field.dump());
  }
  out << '\n';
}

/// The objects of a list, with each field as text.
inline std::vector<Report::Fields> report_rows(const OutputJson& list) {
  std::vector<Report::Fields> rows;
  for (const OutputJson& object : list) {
    Report::Fields& fields = rows.emplace_back();
    for (const auto& [name, field] : object.items())
      fields[name] = field.is_string() ? field.get<std::string>()
                     : field.is_null() ? ""
                                       : field.dump();
  }
  return rows;
}

}  // namespace slimelab::host
