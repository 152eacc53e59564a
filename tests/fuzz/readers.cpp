#include "fuzz/readers.hpp"

#include <algorithm>
#include <sstream>

#include "answer/packed_hits.hpp"
#include "base/list_file.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/save_summary.hpp"
#include "experiment/sightings.hpp"
#include "game/save.hpp"
#include "query/chunk_list.hpp"
#include "query/queries.hpp"
#include "record/migration.hpp"
#include "record/questions.hpp"
#include "reference/hit.hpp"
#include "report/comparison.hpp"
#include "report/finding.hpp"
#include "report/races.hpp"
#include "report/replay_report.hpp"
#include "support/fakes.hpp"

namespace slimelab::test {
namespace {

using namespace host;

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void check_stencil(const Stencil& stencil) {
  if (stencil.is_for_groups()) return require(stencil.cells.empty(), "no cells for groups");
  require(!stencil.cells.empty() && stencil.cells.size() <= kMostCells, "1 to 4096 cells");
  require(stencil.threshold <= stencil.highest_score(), "a threshold that can be reached");
  std::pair previous(-1, -1);
  for (const Cell& cell : stencil.cells) {
    require(contains({0, 0, stencil.width, stencil.height}, cell.dx, cell.dz), "cells in the box");
    require(cell.weight != 0 && std::abs(cell.weight) <= kLargestWeight, "weights in range");
    require(std::exchange(previous, {cell.dz, cell.dx}) < std::pair(cell.dz, cell.dx),
            "sorted cells");
  }
}

void check_query(const Query& query) {
  require(query.seeds.size() >= 1 && query.seeds.size() <= uint64_t{1} << 48, "1 to 2^48 seeds");
  const Region& region = query.region;
  require(area(region) >= 1 && std::min(region.x0, region.z0) >= INT32_MIN, "a region in int32");
  for (const Stencil& stencil : query.stencils) {
    check_stencil(stencil);
    require(std::max(region.x0 + region.width + stencil.width,
                     region.z0 + region.height + stencil.height) -
                    2 <=
                INT32_MAX,
            "every chunk in int32");
  }
}

void check_question(Question& question) {
  require(!question.text().empty(), "a title");
  auto* farm = std::get_if<FarmGoal>(&question.goal);
  if (farm != nullptr) farm->best = 0;  // spares the search for a likely threshold
  for (const Query& query : main_queries(question)) check_query(query);
}

template <class Read>
bool accepts(Read read) {
  try {
    read();
    return true;
  } catch (const BadInput&) {
    return false;
  }
}

}  // namespace

bool try_pattern(const std::string& bytes) {
  const auto rows = [&] { return drawing_lines(decode(bytes, "p"), "p"); };
  const bool drawn = accepts([&] {
    for (const NamedStencil& turned : orientations(parse_pattern(rows(), {})))
      check_stencil(turned.stencil);
  });
  const bool weighted = accepts([&] { check_stencil(parse_weights(rows(), {})); });
  const bool listed = accepts(
      [&] { check_stencil(chunks_of(sightings_in(decode(bytes, "p"), "p"), "p").stencil); });
  return drawn || weighted || listed;
}

bool try_experiment(const std::string& bytes) {
  return accepts([&] {
    // The file "self" holds the same bytes, so that the readers of named files get them too.
    Inputs inputs{"run", bytes, "", {{"self", bytes}, {"p", "##\n#.\n"}}, std::nullopt};
    Experiment experiment = experiment_in(inputs);
    std::vector<ResolvedCase> stored;
    require(accepts([&] { stored = parse_questions(questions_text(experiment), "q"); }),
            "questions that can be stored");
    for (size_t index = 0; index < stored.size(); ++index) {
      const Question& asked = experiment.cases.at(index).question;
      require(stored[index].question.key() == asked.key() &&
                  stored[index].question.text() == asked.text(),
              "the same question");
    }
    accepts([&] { migrated(inputs, 1 + static_cast<int>(bytes.size() % 3), "old"); });
    for (Case& this_case : experiment.cases) {
      check_question(this_case.question);
    }
  });
}

bool try_list(const std::string& bytes) {
  const auto read_by = [&](const char* experiment) {
    return accepts([&] {
      Inputs inputs{"run", experiment, "", {{"list", bytes}}, std::nullopt};
      for (const Case& this_case : experiment_in(inputs).cases) {
        for (const Query& query : main_queries(this_case.question)) check_query(query);
      }
    });
  };
  const bool as_chunks = read_by("{seed: 0, radius: 0, chunks: list}");
  const bool as_mask = read_by("{seed: 0, farm: {mask: list, at-least: 1}}");
  return read_by("{seed-file: list, n: 1}") || as_chunks || as_mask;
}

bool try_hits(const std::string& bytes) {
  const auto hits = PackedHits::of_bytes(bytes);
  if (hits) require(PackedHits(hits->unpacked()).unpacked() == hits->unpacked(), "a round trip");
  return hits.has_value();
}

bool try_save(const std::string& bytes) {
  accepts([&] { parse_properties(decode(bytes, "p")); });
  bool is_place = false;
  accepts([&] { is_place = pasted_block({{}, bytes}).has_value(); });
  accepts([&] {
    const Point place = parse_place({{}, bytes});
    is_place = true;
    require(parse_place({{}, "X " + grouped(place.x) + "  Z " + grouped(place.z)}) == place,
            "a place that can be read as the web page shows it");
  });
  GameVersion::parse(bytes);
  accepts([&] { bedrock_save_of(bytes); });
  accepts([&] {
    const ServerConfig config(decode(bytes, "s"), "s");
    for (const auto& [path, value] : config.values()) java_int_of(value);
  });
  return accepts([&] {
           const Tag root = read_nbt(bytes);
           const Save save = save_of(root, root);
           require(!save.center || std::abs(save.center->x) <= 30'000'000, "a centre in the world");
         }) ||
         is_place;
}

bool try_record(const std::string& bytes) {
  accepts([&] {
    for (ResolvedCase& stored : parse_questions(bytes, "q")) check_question(stored.question);
  });
  return accepts([&] {
    const Record record = parse_record(decode(bytes, "r"), "r");
    const std::string written = record_text(record, false);
    require(record_text(parse_record(written, "r"), false) == written, "a round trip");
    std::ostringstream out;
    for (const CaseRecord& stored : record.cases) {
      timing_table(stored).print(out);
      time_use_table(stored).print(out);
      print_replay(out, "r", {{0, stored, stored, true, {}}}, 1, "table", {});
    }
    out << race_finding(record) << timing_warnings(record).size();
    print_league(out, {{"r", record}}, "table", {});
  });
}

}  // namespace slimelab::test
