// The calls that search, and that make something of a row.
#include <fmt/format.h>

#include <sstream>

#include "base/text.hpp"
#include "draw/chunk_map.hpp"
#include "export/export_formats.hpp"
#include "present/answer_text.hpp"
#include "present/recovery_report.hpp"
#include "present/row_writer.hpp"
#include "query/queries.hpp"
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
          {"title", question.title_of(row)},
          {"distance", blocks_from_center(question, row)},
          {"teleport", teleport_text(question, row, false)},
          {"origin", teleport_text(question, row, true)}};
}

Row row_in(const Json& fields) {
  return {seed_in(fields.at("seed")), fields.at("x"),       fields.at("z"),
          fields.at("score"),         fields.at("stencil"), fields.at("block")};
}

/// The search that is under way.
struct Ongoing {
  Json keys;
  std::optional<RecoveryRequest> recovery;
  ReplayingRunner runner;
  std::optional<Answer> answer;

  explicit Ongoing(const Call& call)
      : keys(call.fields.at("keys")),
        recovery(is_recovery(keys) ? std::optional(read_recovery(keys)) : std::nullopt),
        runner(call, recovery ? recovery->rule : question().rule) {
    if (!recovery) answer.emplace(question(), Facilities{});
  }

  const Question& question() const { return read_search(keys).cases[0].question; }
};

/// Throws NotYet until the answer is there.
Coverage fill(Answer& answer, const Question& question, ReplayingRunner& runner) {
  Leaders leaders{{question.ranking(), question.keep()}, answer.surveys()};
  Coverage::End end = Coverage::End::kFinished;
  try {
    if (answer.count() > 4 * kMostListed)
      throw BadInput("this search has too many hits for a browser");
    question.keep() == 0 ? runner.start_listing() : runner.start_ranking(leaders.top);
    question.keep() == 0 ? list_all(question, runner, answer)
                         : find_leaders(question, runner, leaders);
  } catch (const OutOfTime&) {
    end = Coverage::End::kInterrupt;
  }
  answer.add(leaders.top.rows());
  answer.finish();
  runner.verify(&answer);
  return coverage_of(question, runner.scanned(), end);
}

/// Its bytes are the CSV that the command line prints.
Reply answer_search(const Experiment& experiment, ReplayingRunner& runner, Answer& answer) {
  const Question& question = experiment.cases[0].question;
  const Coverage coverage = fill(answer, question, runner);
  std::vector<Row> rows = answer.first(SIZE_MAX);
  fmt::memory_buffer csv;
  csv_format(experiment, 0)(rows, csv);
  if (question.ranking().by == Ranking::By::kSeed)
    std::ranges::sort(rows, Ranking{Ranking::By::kDistance, question.center});
  rows.resize(std::min<size_t>(rows.size(), kMostWaypoints));
  Json listed = Json::array();
  for (const Row& row : rows) listed.push_back(fields_of(question, row));
  const std::vector<std::string> notes = footnotes(experiment);
  return {{{"answer",
            {{"complete", !coverage.was_stopped()},
             {"summary", json_of(answer_line(question, answer.count(), coverage))},
             {"count", answer.count()},
             {"notes", json_of(Notes(notes.begin(), notes.end()))},
             {"rows", listed},
             {"seeds", Json::array()}}}},
          hits_header(experiment) + '\n' + to_string(csv)};
}

/// The likeliest first, and among equals those from text.
Json seeds_of(std::vector<Recovered::Seed> all) {
  std::ranges::stable_sort(all, {}, [](const Recovered::Seed& one) {
    return std::pair(one.mismatches, !one.is_from_text);
  });
  all.resize(std::min<size_t>(all.size(), kMostWaypoints));
  Json seeds = Json::array();
  for (const auto& [low_bits, mismatches, world_seed, is_from_text] : all)
    seeds.push_back({{"seed", std::to_string(world_seed.value_or(low_bits))},
                     {"origin", !world_seed    ? "number"
                                : is_from_text ? "text"
                                               : "random"},
                     {"mismatches", mismatches}});
  return seeds;
}

Reply answer_recovery(const RecoveryRequest& request, ReplayingRunner& runner) {
  runner.start_afresh();
  RecoveryReport report{request, recover(request.chunks, request.most_mismatches, runner)};
  runner.verify();
  if (report.recovery.was_stopped && !runner.scanned().empty())
    report.covered = runner.scanned().back() / 0x1p48;
  report.look_around({});
  const Recovered found = report.values();
  Json answer = {{"complete", found.complete},
                 {"summary", json_of(found.findings.at(0))},
                 {"count", report.recovery.seeds.size()},
                 {"notes", json_of(Notes(found.findings.begin() + 1, found.findings.end()))},
                 {"rows", Json::array()},
                 {"seeds", seeds_of(found.seeds)}};
  if (report.odds) {
    const ChunkMap map = map_of(*report.odds);
    answer["odds"] = {
        {"x", map.view.x0}, {"z", map.view.z0}, {"side", map.view.width}, {"shares", map.odds}};
  }
  std::ostringstream csv;
  report.print(csv, "csv", {}, {});
  return {{{"answer", answer}}, csv.str()};
}

/// The host's other work is small beside a scanner's, for as many hits as the page lists.
double seconds_on_biomes(const Ongoing& search, const Query& query) {
  const Question& question = search.question();
  if (question.farm() == nullptr || !question.farm()->biomes) return 0;
  const HostWork work = question.work(query.stencil());
  const double hits = query.anchors() * question.chance_of(query.stencil());
  return search.runner.learnt_pace().of_device(kCpu) *
         (hits * work.of_a_hit + std::min<double>(hits, question.keep()) * work.of_a_row);
}

}  // namespace

Reply estimate_search(const Call& call) {
  Ongoing search(call);
  Json fields = {
      {"title", "the seeds that fit these chunks"}, {"notes", Json::array()}, {"tooMany", false}};
  double seconds = 0;
  if (search.recovery) {
    seconds = search.runner.plan(opening_query(search.recovery->chunks)).seconds;
  } else {
    const Question& question = search.question();
    for (const Query& query : likely_queries(question))
      seconds += search.runner.plan(query).seconds + seconds_on_biomes(search, query);
    fields = {{"title", question.text()},
              {"notes", json_of(read_search(search.keys).notes)},
              {"tooMany", question.keep() == 0 && question.expected_rows() > kMostListed}};
  }
  fields.update({{"seconds", seconds}, {"command", native_command(search.keys)}});
  return {fields};
}

Reply advance_search(const Call& call) {
  static std::optional<Ongoing> ongoing;
  if (call.fields.contains("keys")) ongoing.emplace(call);
  Ongoing& search = ongoing.value();
  try {
    if (!search.runner.take_back(call)) return search.runner.hand_out(call);
    Reply reply = search.recovery ? answer_recovery(*search.recovery, search.runner)
                                  : answer_search(read_search(search.keys), search.runner,
                                                  search.answer.value());
    reply.fields["pace"] = search.runner.learnt_pace().text();
    ongoing.reset();
    return reply;
  } catch (const ReplayingRunner::NotYet&) {
    return search.runner.hand_out(call);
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
