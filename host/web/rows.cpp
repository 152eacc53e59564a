// The rows of an answer on their way to the page, and the calls that make something of them.
#include "export/export_formats.hpp"
#include "present/answer_text.hpp"
#include "present/row_writer.hpp"
#include "web/address.hpp"
#include "web/replies.hpp"
#include "web/wording.hpp"

namespace slimelab::host::web {
namespace {

Json fields_of(const Question& question, const Row& row) {
  Json fields = {{"seed", std::to_string(row.seed)},
                 {"x", row.x},
                 {"z", row.z},
                 {"score", row.score},
                 {"stencil", row.stencil},
                 {"block", row.block},
                 {"blockX", row.block_x()},
                 {"blockZ", row.block_z()},
                 {"title", question.title_of(row)},
                 {"distance", blocks_from_center(question, row)},
                 {"teleport", teleport_text(question, row, false)},
                 {"origin", teleport_text(question, row, true)}};
  if (const PatternGoal* pattern = question.pattern()) {
    const Stencil& stencil = pattern->stencils.at(row.stencil).stencil;
    if (!stencil.is_exact()) fields["wrong"] = stencil.highest_score() - row.score;
  }
  return fields;
}

Row row_in(const Json& fields) {
  return {seed_in(fields.at("seed")), fields.at("x"),       fields.at("z"),
          fields.at("score"),         fields.at("stencil"), fields.at("block")};
}

Notes notes_on(const Experiment& experiment, const std::optional<Row>& best) {
  const Question& question = experiment.cases[0].question;
  Notes notes;
  if (const auto line = best ? sisters_line(question, *best, {}) : std::nullopt)
    notes.emplace_back(*line);
  for (const std::string& line : footnotes(experiment)) notes.emplace_back(line);
  return notes;
}

}  // namespace

Reply reply_with_rows(const Experiment& experiment, const Answer& answer,
                      const Coverage& coverage) {
  const Question& question = experiment.cases[0].question;
  std::vector<Row> rows = answer.first(SIZE_MAX);
  fmt::memory_buffer csv;
  csv_format(experiment, 0)(rows, csv);
  if (question.ranking().by == Ranking::By::kSeed)
    std::ranges::sort(rows, Ranking{Ranking::By::kDistance, question.center});
  rows.resize(std::min<size_t>(rows.size(), kMostWaypoints));
  Json listed = Json::array();
  for (const Row& row : rows) listed.push_back(fields_of(question, row));
  std::string bytes = hits_header(experiment) + '\n' + to_string(csv);
  Json fields = {{"complete", !coverage.was_stopped() && !coverage.is_best_effort},
                 {"summary", json_of(summary_for(question, answer.count(), coverage))},
                 {"count", answer.count()},
                 {"csvSize", bytes.size()},
                 {"notes", json_of(notes_on(experiment, answer.best()))},
                 {"isFrontier", question.is_frontier()},
                 {"hasManySeeds", question.seeds.size() > 1},
                 {"rows", listed}};
  if (const auto line = score_at_center(question)) fields["atCenter"] = *line;
  return {{{"answer", fields}}, std::move(bytes)};
}

Reply outline_row(const Call& call) {
  const Question& question = read_search(call.fields.at("keys")).cases[0].question;
  const auto [stencil, corner] = question.stencil_of(row_in(call.fields.at("row")));
  Json chunks = Json::array();
  for (const Cell& cell : stencil.cells)
    chunks.push_back(json_of(Point{corner.x + cell.dx, corner.z + cell.dz}));
  return {{{"chunks", chunks}}};
}

Reply export_rows(const Call& call) {
  Exported exported{read_search(call.fields.at("keys")).cases[0].question,
                    {},
                    "Slime",
                    call.fields.at("partial")};
  for (const Json& row : call.fields.at("rows")) exported.rows.push_back(row_in(row));
  return {Json::object(), export_format(call.fields.at("file").get<std::string>()).bytes(exported)};
}

}  // namespace slimelab::host::web
