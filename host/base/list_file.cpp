#include "base/list_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <span>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostTitleRows = 5;

std::vector<std::string> csv_fields(const std::string& line) {
  using Separator = boost::escaped_list_separator<char>;
  const size_t first = line.find_first_of(",;\t");
  const std::string separator(1, first == std::string::npos ? ',' : line[first]);
  std::vector<std::string> fields;
  for (const auto& field : boost::tokenizer<Separator>(line, Separator("", separator, "\""))) {
    fields.push_back(trim(field));
  }
  return fields;
}

std::vector<NamedRow> rows_under(const std::vector<std::string>& header,
                                 std::span<const Line> lines) {
  std::vector<NamedRow> rows;
  for (const Line& line : lines) {
    std::vector<std::string> fields = csv_fields(line.text);
    if (std::ranges::all_of(fields, &std::string::empty)) continue;
    fields.resize(header.size());
    rows.push_back({line.location, {}});
    for (size_t i = 0; i < header.size(); ++i) rows.back().cells.emplace(header[i], fields[i]);
  }
  return rows;
}

}  // namespace

std::vector<Line> list_lines(const std::string& text, const std::string& source) {
  std::vector<Line> lines = lines_of(text, source);
  for (const Line& line : lines) {
    for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"}) {
      if (!line.text.starts_with(error)) continue;
      throw BadInputAt(line.location,
                       fmt::format("{} is a spreadsheet's error; mend that cell", error));
    }
  }
  std::erase_if(lines, [](const Line& line) { return line.text.find_first_of("#;") == 0; });
  return lines;
}

std::optional<std::vector<NamedRow>> named_rows(const std::vector<Line>& lines,
                                                const std::vector<std::string>& names) {
  for (size_t index = 0; index < std::min(lines.size(), kMostTitleRows + 1); ++index) {
    const std::vector<std::string> header = csv_fields(lower(lines[index].text));
    if (try_number(header[0])) break;               // the list has begun
    if (header.size() == 1 && index > 0) continue;  // this could be a seed's text
    const auto is_there = [&](const std::string& name) {
      return std::ranges::count(header, name) > 0;
    };
    if (std::ranges::all_of(names, is_there))
      return rows_under(header, std::span(lines).subspan(index + 1));
  }
  return std::nullopt;
}

}  // namespace slimelab::host
