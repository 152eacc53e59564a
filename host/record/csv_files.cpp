#include "record/csv_files.hpp"

#include <array>
#include <cstring>
#include <limits>
#include <ostream>
#include <set>

#include <fmt/format.h>
#include <zlib.h>

#include "base/numbers.hpp"
#include "os/files.hpp"
#include "present/row_writer.hpp"
#include "record/folder.hpp"

namespace slimelab::host {
namespace {

std::set<std::string> option_names(const Record& record) {
  std::set<std::string> names;
  for (const ScannerResult& result : record.results()) {
    if (result.plugin() == nullptr) continue;
    for (const auto& [name, value] : result.plugin()->options) names.insert(name);
  }
  return names;
}

void write_rounds(std::ostream& out, size_t case_number, const ScannerResult& result,
                  const std::set<std::string>& options) {
  const PluginRecord plugin = result.plugin() ? *result.plugin() : PluginRecord{};
  const std::string threads = result.axes.contains(kThreadsAxis) ? result.axes.at(kThreadsAxis)
                                                                 : std::to_string(plugin.lanes);
  std::string values;
  for (const std::string& name : options) {
    const std::string value = plugin.options.contains(name) ? plugin.options.at(name) : "";
    values += ',' + (value.starts_with('-') && try_number(value) ? value : csv_cell(value));
  }
  size_t round = 0;
  for (const Sample& sample : result.samples) {
    out << fmt::format("{},{},{},{},{},{},{:d},{},{},{},{},{:.0f}{}\n", case_number,
                       csv_cell(result.label),
                       csv_cell(plugin.name.empty() ? result.scanner : plugin.name),
                       csv_cell(result.device_used()), csv_cell(threads), ++round, sample.warmup,
                       sample.setup_seconds, sample.wall_seconds, sample.device_seconds,
                       sample.busy_seconds > 0 ? fmt::to_string(sample.cpu_seconds) : "",
                       result.anchors * sample.coverage.share, values);
  }
}

}  // namespace

void write_timings(std::ostream& out, const Record& record) {
  const std::set<std::string> options = option_names(record);
  out << "case,label,scanner,device,threads,round,warmup,setup_seconds,wall_seconds,device_seconds,"
         "cpu_seconds,anchors";
  for (const std::string& name : options) out << ',' << csv_cell("option_" + name);
  out << '\n';
  for (size_t index = 0; index < record.cases.size(); ++index) {
    for (const ScannerResult& result : record.cases[index].results) {
      if (result.status == Status::kOk) write_rounds(out, index + 1, result, options);
    }
  }
}

void write_gzip_copy(const fs::path& from, const fs::path& to) {
  LineReader lines(from);
  std::unique_ptr<gzFile_s, int (*)(gzFile)> out(gzopen(to.c_str(), "wb4e"), gzclose);
  bool is_written = out != nullptr;
  for (std::optional<std::string> line; is_written && (line = lines.next());)
    is_written = gzputs(out.get(), line->c_str()) >= 0;
  if (!is_written || gzclose(out.release()) != Z_OK)
    throw std::runtime_error(fmt::format("cannot write {}: {}", to.string(), std::strerror(errno)));
}

LineReader::LineReader(const fs::path& file)
    : path_(file), file_(gzopen(file.c_str(), "rbe"), gzclose) {
  if (!file_) refuse("cannot read {}: {}", file.string(), std::strerror(errno));
}

std::optional<std::string> LineReader::next() {
  constexpr size_t kLongestLine = 8 * kMebibyte;
  std::string line;
  std::array<char, 256> piece;
  while (!line.ends_with('\n') && gzgets(file_.get(), piece.data(), piece.size()) != nullptr) {
    line += piece.data();
    if (line.size() > kLongestLine || piece[0] == '\0')
      throw BadInput(path_.string() + " is damaged: it is not lines of text");
  }
  int status = Z_OK;
  const char* cause = gzerror(file_.get(), &status);
  if (status != Z_OK) refuse("a file of hits is damaged: {}", cause);
  return line.empty() ? std::nullopt : std::optional(line);
}

HitsReader::HitsReader(const fs::path& file)
    : in_(file),
      has_shapes_(in_.next().value_or("").find(kShapesHeader) != std::string::npos),
      location_{file, 1} {
  advance();
}

RowSource HitsReader::rows_of_case(size_t case_number) {
  while (row_ && case_number_ < case_number) advance();
  return [this, case_number]() -> std::optional<Row> {
    if (!row_ || case_number_ != case_number) return std::nullopt;
    const Row row = *row_;
    advance();
    return row;
  };
}

void HitsReader::advance() {
  row_.reset();
  std::string line;
  while (trim(line).empty()) {
    auto next = in_.next();
    if (!next) return;
    line = std::move(*next);
    ++location_.line;
  }
  const std::vector<std::string> fields = split(line, ",");
  if (fields.size() < (has_shapes_ ? 6 : 8))
    throw BadInputAt(location_, "this row of hits is damaged: it lacks columns");
  const auto field = [&]<class Number>(size_t column, Number /*of this type*/) {
    using Limits = std::numeric_limits<Number>;
    return static_cast<Number>(parse_integer(location_, "this row of hits is damaged: a field",
                                             fields[column], Limits::min(), Limits::max()));
  };
  if (has_shapes_) {
    const auto side = [&](size_t column) {
      return parse_integer(location_, "this row of hits is damaged: a side", fields[column], 1,
                           kLongestShape);
    };
    row_ = {field(0, int64_t{}), field(1, int32_t{}), field(2, int32_t{}), field(3, int32_t{}),
            stencil_for_box(side(4), side(5))};
    case_number_ = fields.size() > 6 ? field(6, uint32_t{}) : 1;
    return;
  }
  row_ = {field(0, int64_t{}),  field(1, int32_t{}),
          field(2, int32_t{}),  field(3, int32_t{}),
          field(7, uint16_t{}), block_in_chunk(field(4, int64_t{}), field(5, int64_t{}))};
  if (row_->block_x() != field(4, int64_t{}) || row_->block_z() != field(5, int64_t{})) {
    row_->block = UINT16_MAX;  // a block outside its chunk equals no true hit
  }
  case_number_ = field(6, uint32_t{});
}

void write_counts(std::ostream& out, const Experiment& experiment, const Record& record) {
  out << count_by_text(experiment.count_by()) << ",count,expected,case\n";
  for (size_t index = 0; index < record.cases.size(); ++index) {
    for (const auto& [key, count, expected] : record.cases[index].counts)
      out << fmt::format("{},{},{:.10g},{}\n", key, count, expected, index + 1);
  }
}

void store_tables(const fs::path& folder, const Experiment& experiment, const Record& record) {
  // An input is never written over.
  if (std::ranges::count(record.inputs.files, kTimingsFile, &StoredFile::path) == 0)
    write_file(folder / kTimingsFile, [&](std::ostream& out) { write_timings(out, record); });
  if (experiment.count_by() != CountBy::kNothing)
    write_file(folder / kCountsFile,
               [&](std::ostream& out) { write_counts(out, experiment, record); });
}

}  // namespace slimelab::host
