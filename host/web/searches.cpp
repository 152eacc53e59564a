// The calls that search, and that make something of a row.
#include <fmt/format.h>

#include <sstream>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "export/export_formats.hpp"
#include "present/hit_table.hpp"
#include "present/hits_csv.hpp"
#include "present/recovery_report.hpp"
#include "present/remarks.hpp"
#include "query/queries.hpp"
#include "query/world_seeds.hpp"
#include "search/search.hpp"
#include "web/address.hpp"
#include "web/replaying_runner.hpp"

namespace slimelab::host::web {
namespace {

/// A page holds every hit in memory, several times over.
constexpr double kMostListed = 1e6;

bool is_recovery(const Json& keys) {
  return lower(trim(keys.value("command", ""))) == "recover";
}

Json fields_of(const Question& question, const Row& row) {
  return {{"seed", std::to_string(row.seed)},
          {"x", row.x},
          {"z", row.z},
          {"score", row.score},
          {"stencil", row.stencil},
          {"block", row.block},
          {"blockX", row.block_x()},
          {"blockZ", row.block_z()},
          {"title", question.farm() ? score_text(*question.farm(), row) : question.name_of(row)},
          {"distance", blocks_from_center(question, row)},
          {"teleport", teleport_text(question, row, false)},
          {"origin", teleport_text(question, row, true)}};
}

Row row_in(const Json& fields) {
  return {seed_in(fields.at("seed")), fields.at("x"),       fields.at("z"),
          fields.at("score"),         fields.at("stencil"), fields.at("block")};
}

/// Its bytes are the CSV that the command line prints.
Reply answer_search(const Call& call) {
  const Experiment& experiment = read_search(call.fields.at("keys"));
  const Question& question = experiment.cases[0].question;
  ReplayingRunner runner(call, question.rule);
  Answer answer(question);
  bool is_complete = true;
  try {
    find_answer(question, runner, answer);
  } catch (const OutOfTime&) {
    is_complete = false;
  }
  answer.finish();

  std::vector<Row> rows = answer.first(SIZE_MAX);
  fmt::memory_buffer csv;
  csv_format(experiment, 0)(rows, csv);
  if (question.ranking().by == Ranking::By::kSeed)
    std::ranges::sort(rows, Ranking{Ranking::By::kDistance, question.center});
  rows.resize(std::min<size_t>(rows.size(), kMostWaypoints));
  Json listed = Json::array();
  for (const Row& row : rows) listed.push_back(fields_of(question, row));
  const std::string summary =
      is_complete ? answer_line(question, answer.count(), {})
                  : fmt::format("Stopped with {} so far. This is not the whole answer.",
                                counted(answer.count(), question.noun()));
  return {{{"answer",
            {{"complete", is_complete},
             {"summary", summary},
             {"count", answer.count()},
             {"notes", footnotes(experiment)},
             {"rows", listed},
             {"seeds", Json::array()}}}},
          hits_header(experiment) + '\n' + to_string(csv)};
}

/// The likeliest first, and among equals those from text.
Json seeds_of(const Recovery& recovery) {
  std::vector<std::tuple<int32_t, bool, int64_t, const char*>> all;
  for (const auto& [mismatches, low_bits] : recovery.seeds) {
    const std::vector<WorldSeed> worlds = world_seeds_of(low_bits);
    if (worlds.empty()) all.emplace_back(mismatches, true, low_bits, "number");
    for (const WorldSeed& world : worlds)
      all.emplace_back(mismatches, !world.is_from_text, world.seed, world.origin());
  }
  std::ranges::stable_sort(
      all, {}, [](const auto& one) { return std::pair(std::get<0>(one), std::get<1>(one)); });
  all.resize(std::min<size_t>(all.size(), kMostWaypoints));
  Json seeds = Json::array();
  for (const auto& [mismatches, is_later, seed, origin] : all)
    seeds.push_back(
        {{"seed", std::to_string(seed)}, {"origin", origin}, {"mismatches", mismatches}});
  return seeds;
}

Reply answer_recovery(const Call& call) {
  const auto [chunks, most_mismatches, rule] = read_recovery(call.fields.at("keys"));
  ReplayingRunner runner(call, rule);
  RecoveryReport report{recover(chunks, most_mismatches, runner), rule};
  const Recovery& found = report.recovery;
  Json answer = {{"complete", found.is_complete()},
                 {"count", found.seeds.size()},
                 {"rows", Json::array()},
                 {"seeds", seeds_of(found)}};
  const Region view = square_around(found.heart(), kUsualOddsRadius);
  report.look_around(view, {});
  if (report.odds) {
    answer["odds"] = {{"x", view.x0}, {"z", view.z0}, {"side", view.width}};
    for (int64_t i = 0; i < view.width * view.height; ++i)
      answer["odds"]["shares"].push_back(
          report.odds->at({view.x0 + i % view.width, view.z0 + i / view.width}));
  }
  std::vector<std::string> findings;
  std::ostringstream csv;
  report.print(csv, "csv", {},
               {.note = [&](const std::string& line) { findings.push_back(line); }});
  if (found.was_stopped)
    findings = {fmt::format("Stopped with {} so far. This is not the whole answer.",
                            counted(found.seeds.size(), "seed"))};
  answer["summary"] = findings.at(0);
  answer["notes"] = std::vector(findings.begin() + 1, findings.end());
  return {{{"answer", answer}}, csv.str()};
}

/// The scan that a recovery begins with. It throws for a list that is too short.
double recovery_seconds(const Call& call) {
  try {
    answer_recovery(call);
    return 0;
  } catch (const ReplayingRunner::Wanted& wanted) {
    return wanted.job.seconds;
  } catch (const BadInput& error) {
    const std::string cause = error.what();
    throw BadInput(cause.find("too few") != std::string::npos ? "chunks: " + cause : cause);
  }
}

}  // namespace

Reply estimate_search(const Call& call) {
  const Json& keys = call.fields.at("keys");
  Json fields = {{"notes", Json::array()}, {"tooMany", false}};
  double seconds = 0;
  if (is_recovery(keys)) {
    seconds = recovery_seconds(call);
    fields["title"] = "the seeds that fit these chunks";
  } else {
    const Experiment& experiment = read_search(keys);
    const Question& question = experiment.cases[0].question;
    const ReplayingRunner runner(call, question.rule);
    for (const Query& query : likely_queries(question)) seconds += runner.seconds_of(query);
    fields.update({{"title", question.text()},
                   {"notes", experiment.notes},
                   {"tooMany", question.keep() == 0 && question.expected_rows() > kMostListed}});
  }
  fields.update({{"seconds", seconds}, {"command", native_command(keys)}});
  return {fields};
}

Reply advance_search(const Call& call) {
  try {
    return is_recovery(call.fields.at("keys")) ? answer_recovery(call) : answer_search(call);
  } catch (const ReplayingRunner::Wanted& wanted) {
    const Job& job = wanted.job;
    if (job.parts > uint64_t{1} << 53) throw BadInput("this search is too large for a browser");
    return {{{"job",
              {{"ticket", job.ticket()},
               {"scanner", job.scanner},
               {"parts", job.parts},
               {"seconds", job.seconds},
               {"mostBytes", 1.0 * wanted.most_hits * sizeof(Hit)}}}}};
  }
}

Reply outline_row(const Call& call) {
  const Question& question = read_search(call.fields.at("keys")).cases[0].question;
  const auto [stencil, corner] = question.stencil_of(row_in(call.fields.at("row")));
  Json chunks = Json::array();
  for (const Cell& cell : stencil.cells) chunks.push_back({corner.x + cell.dx, corner.z + cell.dz});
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
