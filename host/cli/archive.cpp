#include <fmt/format.h>

#include <iostream>
#include <sstream>

#include "cli/command.hpp"
#include "record/entry.hpp"
#include "report/html.hpp"
#include "report/table.hpp"

namespace slimelab::host {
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
  std::ostringstream out;
  out << kHitsHeader << '\n';
  HitsReader hits(file_inside(run.folder, kHitsFile));
  for (size_t index = 0; index < run.record.cases.size(); ++index) {
    write_hits(out, index + 1, run.experiment.cases[index].question, hits.rows_of_case(index + 1),
               kArchivedHits);
  }
  return out.str();
}

int archive_run(const Arguments& arguments) {
  const StoredRun run(arguments.words[0]);
  const std::string hits = first_hits_of(run);
  const Value* name = arguments.flags.find("name");
  const Value* parent = arguments.flags.find("out");
  const fs::path entry = make_new_folder(
      parent != nullptr ? parent->text() : "archive",
      slug(run.record.started.substr(0, 10)) + "-" + slug(name ? name->text() : run.record.name));

  store_inputs(entry, run.inputs);
  write_file(entry / kHitsFile, hits);
  write_file(entry / kReportFile, report_page(run.experiment, run.record));
  write_file(entry / "README.md", readme_for(run.record, entry));
  Record record = run.record;
  record.inputs = manifest_of(run.inputs);
  store_record(entry, record);

  std::cout << entry.string() << std::endl;
  note(fmt::format("Write your conclusion into {}.", (entry / "README.md").string()));
  return kDone;
}

}  // namespace

Command archive_command() {
  return {"archive",
          "DIR",
          "File a finished run under archive/DATE-NAME, with a README to fill in",
          "slimelab archive runs/2026-10-07-fft-vs-direct",
          {{Group::kRun, "name", "TEXT", "the entry's name (default: the run's)"},
           {Group::kRun, "out", "DIR", "the archive's folder (default archive)"}},
          archive_run};
}

}  // namespace slimelab::host
