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

inline Report::Field field_of(const OutputJson& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_float()) return json.get<double>();
  return json.is_null() ? Report::Field() : json.get<int64_t>();
}

/// Prints a list of objects if `format` is json, or csv with that header. Returns them.
inline std::vector<Report::Fields> print_rows(std::ostream& out, const OutputJson& list,
                                              const std::string& format, std::string_view header) {
  std::vector<Report::Fields> rows;
  std::string csv(header);
  for (const OutputJson& object : list) {
    Report::Fields& fields = rows.emplace_back();
    for (const auto& [name, field] : object.items()) {
      fields.emplace_back(name, field_of(field));
      csv += (field.is_string() ? csv_cell(field.get<std::string>())
              : field.is_null() ? ""
                                : field.dump()) +
             ',';
    }
    csv.back() = '\n';
  }
  if (format == "csv") out << csv;
  if (format == "json") out << output_text(list) << '\n';
  return rows;
}

}  // namespace slimelab::host
