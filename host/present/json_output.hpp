// JSON for `--format json`. Its fields stay in the order in which they are given.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

#include "base/unicode.hpp"
#include "present/row_writer.hpp"
#include "slimelab/lab/answers.hpp"

namespace slimelab::host {

using OutputJson = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file name may have, become U+FFFD.
inline std::string output_text(const OutputJson& json) {
  return with_escapes(json.dump(1, ' ', false, OutputJson::error_handler_t::replace));
}

/// Prints a list of objects if `format` is json, or csv with that header. Returns them with each
/// field as text.
inline std::vector<Report::Fields> print_rows(std::ostream& out, const OutputJson& list,
                                              const std::string& format, std::string_view header) {
  std::vector<Report::Fields> rows;
  std::string csv(header);
  for (const OutputJson& object : list) {
    Report::Fields& fields = rows.emplace_back();
    for (const auto& [name, field] : object.items()) {
      fields[name] = field.is_string() ? field.get<std::string>()
                     : field.is_null() ? ""
                                       : field.dump();
      csv += (field.is_string() ? csv_cell(fields[name]) : fields[name]) + ',';
    }
    csv.back() = '\n';
  }
  if (format == "csv") out << csv;
  if (format == "json") out << output_text(list) << '\n';
  return rows;
}

}  // namespace slimelab::host
