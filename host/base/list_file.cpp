#include "base/list_file.hpp"

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <span>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostTitleRows = 5;
constexpr size_t kNowhere = std::string::npos;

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

/// Where the line that starts at `start` ends. A quoted cell may hold line breaks.
size_t end_of_record(std::string_view text, size_t start) {
  const auto is_separator = [&](size_t at) {
    return at >= text.size() || std::string_view(",;\t\n").find(text[at]) != kNowhere;
  };
  size_t at = start;
  for (; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] != '"' || text[start] == '#' || (at > start && !is_separator(at - 1))) continue;
    size_t close = text.find('"', at + 1);
    while (close != kNowhere && text.substr(close, 2) == "\"\"") close = text.find('"', close + 2);
    if (close != kNowhere && is_separator(close + 1)) at = close;
  }
  return at;
}

std::vector<Line> records_of(std::string_view text, const std::string& source) {
  if (text.find('"') == kNowhere) return lines_of(text, source);
  std::vector<Line> lines;
  int number = 1;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = end_of_record(text, start);
    const std::string_view record = text.substr(start, end - start);
    if (!trim(record).empty()) lines.push_back({{source, number}, trim(record)});
    number += 1 + static_cast<int>(std::ranges::count(record, '\n'));
  }
  return lines;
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

std::string with_commas_for_tabs(const std::string& text) {
  std::string result = text;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    if (text.find_first_not_of("-0123456789\"\t", start) >= end)
      std::replace(&result[start], &result[end], '\t', ',');
  }
  return result;
}

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  for (size_t start = 0, end = 0; start <= line.size(); start = end + 1) {
    end = std::min(line.find(',', start), line.size());
    const std::vector<std::string> words = split(line.substr(start, end - start), " \t");
    if (words.empty()) cells.emplace_back();
    cells.insert(cells.end(), words.begin(), words.end());
  }
  return cells;
}

std::vector<Line> list_lines(const std::string& text, const std::string& source) {
  std::vector<Line> lines = records_of(text, source);
  for (const Line& line : lines) {
    for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"}) {
      if (!line.text.starts_with(error)) continue;
      line.location.refuse("{} is a spreadsheet's error; mend that cell", error);
    }
  }
  // Comments, and what a spreadsheet or a chat puts around a list.
  std::erase_if(lines, [](const Line& line) {
    return line.text.find_first_of("#;") == 0 || line.text.starts_with("sep=") ||
           line.text.starts_with("```");
  });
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
