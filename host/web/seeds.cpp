// The seeds that fit a list of chunks, and the advice that goes with them, on their way to the
// page.
#include <fmt/format.h>

#include <sstream>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "export/export_formats.hpp"
#include "web/chunk_field.hpp"
#include "web/replies.hpp"
#include "web/wording.hpp"

namespace slimelab::host::web {
namespace {

using Topic = RecoveryFinding::Topic;

/// The likeliest first. Few seeds come from text, so it is hardly chance if one of those fits.
constexpr std::array kOrigins = {"text", "random", "number"};

size_t origin_index(const Recovered::Seed& seed) {
  return seed.is_from_text ? 0 : seed.world_seed ? 1 : 2;
}

Json likeliest_of(std::vector<Recovered::Seed> all) {
  std::ranges::stable_sort(all, {}, [](const Recovered::Seed& one) {
    return std::pair(one.mismatches, origin_index(one));
  });
  all.resize(std::min<size_t>(all.size(), kMostWaypoints));
  return mapped(all, [](const Recovered::Seed& one) {
    return Json{{"seed", std::to_string(one.world_seed.value_or(one.low_bits))},
                {"origin", kOrigins.at(origin_index(one))},
                {"mismatches", one.mismatches}};
  });
}

Json chunk_with(Point chunk, const std::string& text) {
  return {{"x", chunk.x}, {"z", chunk.z}, {"text", text}};
}

Json doubts_of(const RecoveryReport& report) {
  const Recovery& recovery = report.recovery;
  const auto likeliest =
      std::ranges::count(recovery.seeds, recovery.fewest(), &Candidate::mismatches);
  return mapped(recovery.doubts(report.request.rule), [&](const Recovery::Doubt& doubt) {
    return chunk_with(
        doubt.chunk,
        fmt::format("{} in {} of the likeliest seeds",
                    doubt.is_listed_as_slime ? "no slime" : "slime",
                    std::cmp_equal(doubt.seeds, likeliest) ? "all" : grouped(doubt.seeds)));
  });
}

Json site_fields(const LikelySite& site) {
  const SpawnRing ring;
  return {{"x", site.block.x},
          {"z", site.block.z},
          {"title", fmt::format("about {} slime blocks", grouped(std::llround(site.expected)))},
          {"text", fmt::format("from {} to {} in these seeds", grouped(site.lowest),
                               grouped(site.highest))},
          {"radii", {ring.inner, ring.outer}}};
}

}  // namespace

Reply reply_with_seeds(const RecoveryReport& report, const std::string& typed) {
  const auto [found, findings] = report.values_by_topic();
  const auto about = [&findings = findings](Topic topic) {
    Json notes = Json::array();
    for (const RecoveryFinding& one : findings) {
      if (one.topic == topic) notes.push_back(json_of(one.message));
    }
    return notes;
  };
  const Recovery& recovery = report.recovery;
  Json advice = {{"caveats", about(Topic::kCaveat)},
                 {"doubts", doubts_of(report)},
                 {"tests", mapped(found.tests,
                                  [&](Point chunk) {
                                    return chunk_with(chunk, odds_text(report.odds->at(chunk)));
                                  })},
                 {"seeds", likeliest_of(found.seeds)},
                 {"candidates", recovery.was_stopped ? 0 : recovery.seeds.size()}};
  if (report.odds) advice["region"] = json_of(report.odds->view());
  if (found.site) advice["site"] = site_fields(*found.site);
  if (recovery.guessed_blocks) advice["asChunks"] = rewritten(typed, recovery.chunks);

  std::ostringstream csv;
  report.print(csv, "csv", {}, {});
  const std::string text = csv.str();
  const Json answer = {{"complete", found.complete},
                       {"summary", about(Topic::kOutcome).at(0)},
                       {"count", found.seeds.size()},
                       {"csvSize", text.size()},
                       {"notes", about(Topic::kDetail)},
                       {"isFrontier", false},
                       {"hasManySeeds", true},
                       {"rows", Json::array()},
                       {"recovery", advice}};
  return {{{"answer", answer}}, text + bytes_of(recovery.seeds)};
}

}  // namespace slimelab::host::web
