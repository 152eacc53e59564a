#include <fmt/format.h>

#include <sstream>

#include "api/command_keys.hpp"
#include "record/entry.hpp"
#include "report/html.hpp"
#include "report/table.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

using namespace host;

namespace {

std::string readme_for(const Record& record, const fs::path& entry) {
  return fmt::format(
      "# {}\n\n## Question\n\n{}\n\n## Conclusion\n\n"
      "_Fill in: what do the figures in report.html say, and what do they leave open?_\n\n"
      "Run it again with `slimelab replay {}`.\n",
      markdown_text(record.name),
      record.description.empty() ? "_Fill in: what did you want to know?_"
                                 : markdown_text(record.description),
      shell_word(entry.parent_path().filename() / entry.filename()));
}

std::string first_hits_of(const StoredRun& run) {
  fmt::memory_buffer text;
  HitsReader hits(file_inside(run.folder, kHitsFile));
  for (size_t index = 0; index < run.record.cases.size(); ++index) {
    const Question& question = run.experiment.cases[index].question;
    const RowFormat format = csv_format(index + 1, question);
    const size_t stencils = question.stencil_names().size();
    for (const RowSource rows = limited(hits.rows_of_case(index + 1), kArchivedHits);
         const auto row = rows();) {
      if (row->stencil >= stencils)
        throw BadInput((run.folder / kHitsFile).string() +
                       " was edited: a hit has an unknown stencil");
      format({&*row, 1}, text);
    }
  }
  return fmt::format("{}\n{}", kHitsHeader, to_string(text));
}

}  // namespace

fs::path Lab::archive(const fs::path& folder, const Settings& settings) {
  const Value given = checked_settings(settings, archive_keys());
  const StoredRun run(folder);
  refuse_unless_whole(run);
  const std::string hits = first_hits_of(run);
  const Value* name = given.find("name");
  const Value* parent = given.find("out");
  fs::path entry = make_new_folder(
      parent != nullptr ? parent->text() : "archive",
      slug(run.record.started.substr(0, 10)) + "-" + slug(name ? name->text() : run.record.name));

  store_inputs(entry, run.inputs);
  write_file(entry / kHitsFile, hits);
  write_file(entry / kReportFile, report_page(run.experiment, run.record));
  write_file(entry / "README.md", readme_for(run.record, entry));
  Record record = run.record;
  record.inputs = manifest_of(run.inputs);
  store_record(entry, std::move(record));
  return entry;
}

}  // namespace slimelab
