#include <fmt/format.h>

#include "draw/table.hpp"
#include "experiment/commands.hpp"
#include "os/files.hpp"
#include "present/row_writer.hpp"
#include "record/csv_files.hpp"
#include "record/entry.hpp"
#include "record/sources.hpp"
#include "report/html.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

using namespace host;

namespace {

std::string readme_for(const Record& record, const fs::path& entry) {
  return fmt::format(
      "# {}\n\n## Question\n\n{}\n\n## Conclusion\n\n"
      "_Fill in: what do the figures in report.html say, and what do they leave open?_\n\n"
      "Run it again with `{}`.\n",
      markdown_text(record.name),
      record.description.empty() ? "_Fill in: what did you want to know?_"
                                 : markdown_text(record.description),
      command_line({"replay", entry.parent_path().filename() / entry.filename()},
                   value_of({{"build-sources", !record.sources.empty()}})));
}

std::string first_hits_of(const StoredRun& run) {
  fmt::memory_buffer text;
  HitsReader hits(file_inside(run.folder, kHitsFile));
  for (size_t index = 0; index < run.record.cases.size(); ++index) {
    const Question& question = run.experiment.cases[index].question;
    const RowFormat format = csv_format(run.experiment, index);
    const size_t stencils = question.stencil_values();
    for (const RowSource rows = limited(hits.rows_of_case(index + 1), kArchivedHits);
         const auto row = rows();) {
      if (row->stencil >= stencils)
        throw BadInput((run.folder / kHitsFile).string() +
                       " was edited: a hit has an unknown stencil");
      format({&*row, 1}, text);
    }
  }
  return fmt::format("{}\n{}", hits_header(run.experiment), to_string(text));
}

/// Those that the run's folder keeps, and then those that are named. Each gets its place in
/// `record`.
std::vector<SourceTree> gather_sources(const StoredRun& run, const Value* named, Record& record,
                                       const Context& context) {
  std::vector<SourceTree> trees;
  for (const Source& source : record.sources) trees.push_back(stored_source(run.folder, source));
  for (const Value& item : named ? named->list() : std::vector<Value>()) {
    const fs::path folder = item.text();
    SourceTree tree(folder);
    Source source = describe_source(folder, tree, record, context);
    source.path = canonical(folder);
    if (const auto failure = SourceBuilds().build(tree, source, context))
      item.refuse(
          "{} does not build by itself, so no replay could build it. Name a folder that has all "
          "that it needs. The build ends with:{}",
          folder.string(), *failure);
    // A whole project takes the place of the copy of its script.
    const auto copy = std::ranges::find(record.sources, source.builds, &Source::builds);
    if (copy != record.sources.end() && !source.builds.empty()) {
      trees.erase(trees.begin() + (copy - record.sources.begin()));
      record.sources.erase(copy);
    }
    source.path = path_for_source(canonical(folder).filename(), record);
    record.sources.push_back(std::move(source));
    trees.push_back(std::move(tree));
  }
  return trees;
}

}  // namespace

fs::path Lab::archive(const fs::path& folder, const Settings& settings, const Context& context) {
  const Value given = checked_settings("archive", settings);
  const StoredRun run(folder);
  refuse_unless_whole(run, given.is_on("all-hits"));
  const std::string hits = first_hits_of(run);
  Record record = run.record;
  record.inputs = manifest_of(run.inputs);
  const std::vector<SourceTree> trees =
      gather_sources(run, given.find("with-source"), record, context);

  const Value* name = given.find("name");
  const Value* parent = given.find("out");
  fs::path entry = make_new_folder(
      parent != nullptr ? parent->text() : "archive",
      slug(run.record.started.substr(0, 10)) + "-" + slug(name ? name->text() : run.record.name));
  store_inputs(entry, run.inputs);
  for (size_t index = 0; index < trees.size(); ++index)
    trees[index].store(entry / record.sources[index].path);
  write_file(entry / kHitsFile, hits);
  if (given.is_on("all-hits")) write_gzip_copy(hits_file_in(folder), entry / kAllHitsFile);
  store_tables(entry, run.experiment, record);
  write_file(entry / kReportFile, report_page(run.experiment, record));
  write_file(entry / "README.md", readme_for(record, entry));
  store_record(entry, std::move(record));
  return entry;
}

}  // namespace slimelab
