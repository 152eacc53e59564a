#include "present/recovery_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include "base/lists.hpp"
#include "base/numbers.hpp"
#include "draw/chunk_map.hpp"
#include "draw/table.hpp"
#include "present/answer_text.hpp"
#include "present/json_output.hpp"
#include "query/likely_site.hpp"
#include "query/world_seeds.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kTests = 5;
constexpr size_t kMostNamed = 12;
constexpr size_t kMostSeedsOnTerminal = 10;

std::string chunk_text(Point chunk) {
  return fmt::format("({},{})", chunk.x, chunk.z);
}

template <class Item, class Spell>
std::string listed(const std::vector<Item>& items, size_t most, Spell spell) {
  const auto texts = mapped(std::span(items).first(std::min(items.size(), most)), spell);
  return joined(texts, ", ") +
         (items.size() > most ? fmt::format(" and {} more", grouped(items.size() - most)) : "");
}

using SeedRow = Recovered::Seed;
using enum RecoveryFinding::Topic;

const char* origin_of(const SeedRow& row) {
  return row.world_seed ? WorldSeed{*row.world_seed, row.is_from_text}.origin() : "";
}

std::string world_seed_text(const SeedRow& row) {
  return row.world_seed ? std::to_string(*row.world_seed) : "";
}

std::vector<SeedRow> rows_of(const Recovery& recovery) {
  std::vector<SeedRow> rows;
  for (const auto& [mismatches, seed] : recovery.seeds) {
    const std::vector<WorldSeed> worlds = world_seeds_of(seed);
    if (worlds.empty()) rows.push_back({seed, mismatches});
    for (const WorldSeed& world : worlds)
      rows.push_back({seed, mismatches, world.seed, world.is_from_text});
  }
  return rows;
}

/// The sentences of a report, and the lists behind them.
class Findings {
 public:
  Findings(const RecoveryReport& report, const std::vector<SeedRow>& rows)
      : report_(report), found_(report.recovery), doubts_(found_.doubts(report.request.rule)) {
    if (found_.guessed_blocks)
      add(kCaveat,
          warning("the list fits only as the coordinates of blocks, so it is read as those. A "
                  "chunk's are a sixteenth of them, rounded down."));
    if (report.request.seed) {
      judge_seed(*report.request.seed);
    } else if (found_.seeds.empty()) {
      explain_nothing();
    } else {
      count_seeds();
      name_world_seeds(rows);
      if (report.odds) advise(*report.odds);
      if (!report.odds && !found_.was_stopped)
        add(kCaveat, {"The seeds are too many for the odds of so many chunks.",
                      "Give a smaller " + key_ref("radius") + '.'});
    }
  }

  const std::vector<RecoveryFinding>& by_topic() const { return findings_; }
  Notes lines() const { return mapped(findings_, &RecoveryFinding::message); }

  void add_to(Recovered& all) const {
    for (const Recovery::Doubt& doubt : doubts_) all.doubted.push_back(doubt.chunk);
    all.sure_slime = sure_slime_;
    all.tests = tests_;
    all.findings = lines();
  }

  OutputJson json(const Spelling& spelling) const {
    const auto fields = [](Point chunk) { return OutputJson{{"x", chunk.x}, {"z", chunk.z}}; };
    OutputJson all{{"complete", found_.is_complete()},
                   {"covered", report_.covered},
                   {"count", found_.seeds.size()},
                   {"mismatches", found_.fewest()},
                   {"covered_mismatches", found_.covered},
                   {"were_blocks", found_.chunks.were_blocks},
                   {"chunks_needed", found_.chunks_needed_for(found_.fewest())},
                   {"site", nullptr},
                   {"doubted", OutputJson::array()},
                   {"sure_slime", OutputJson::array()},
                   {"tests", OutputJson::array()},
                   {"findings", OutputJson::array()}};
    for (const Message& line : lines()) all["findings"].push_back(line.labelled(spelling));
    if (const auto& site = report_.site) {
      all["site"] = {{"block_x", site->block.x},
                     {"block_z", site->block.z},
                     {"expected", site->expected},
                     {"lowest", site->lowest},
                     {"highest", site->highest}};
    }
    for (const Recovery::Doubt& doubt : doubts_)
      all["doubted"].emplace_back(fields(doubt.chunk))["seeds"] = doubt.seeds;
    for (const Point chunk : sure_slime_) all["sure_slime"].push_back(fields(chunk));
    for (const Point chunk : tests_)
      all["tests"].emplace_back(fields(chunk))["odds"] = report_.odds->at(chunk);
    return all;
  }

 private:
  void add(RecoveryFinding::Topic topic, Message message) {
    findings_.push_back({topic, std::move(message)});
  }

  template <class... Arguments>
  void say(RecoveryFinding::Topic topic, fmt::format_string<Arguments...> text,
           Arguments&&... arguments) {
    add(topic, fmt::format(text, std::forward<Arguments>(arguments)...));
  }

  std::string list_text() const {
    return "the " + counted(found_.chunks.stencil.cells.size(), "listed chunk");
  }

  std::string fit_text(int32_t mismatches) const {
    return mismatches == 0 ? list_text() : fmt::format("all but {} of {}", mismatches, list_text());
  }

  uint64_t seeds_with(int32_t mismatches) const {
    return std::ranges::count(found_.seeds, mismatches, &Candidate::mismatches);
  }

  /// Of a search that has left out the seeds with more mismatches.
  void name_levels() {
    say(kCaveat,
        "Partial result: it covers up to {} wrong, and not the {} allowed, as too many seeds would "
        "fit. If more chunks are wrong, the world's seed is missing. Add at least {}.",
        counted(found_.covered, "chunk"), found_.allowed,
        counted(std::max(found_.chunks_needed_for(found_.allowed), 1), "more slime chunk"));
  }

  void name_other_games() {
    say(kCaveat,
        "A server may have a salt of its own (seed-slime in spigot.yml; give it as {}), "
        "or the world may be "
        "Bedrock Edition, whose slime chunks do not depend on the seed.",
        key_ref("slime-salt"));
  }

  void judge_seed(int64_t seed) {
    say(kOutcome, "Seed {} fits {}.", seed, fit_text(found_.fewest()));
    if (doubts_.empty()) return;
    say(kDoubts, "It disagrees on {}.", listed(doubts_, SIZE_MAX, [](const Recovery::Doubt& doubt) {
          return chunk_text(doubt.chunk) + (doubt.is_listed_as_slime ? "" : " which is slime");
        }));
    if (found_.by_chance() < 0x1p48 * 1e-3) return;
    say(kCaveat, "That is hardly better than any seed would do. The list may be of another world.");
    name_other_games();
  }

  void explain_nothing() {
    if (found_.was_stopped) {
      return say(kOutcome, "Partial result: no seed so far fits {}, with {} of the search covered.",
                 fit_text(found_.fewest()), share_text(report_.covered));
    }
    say(kOutcome, "No seed fits {}{}.", list_text(),
        found_.covered == 0 ? "" : fmt::format(", even with {} wrong", found_.covered));
    if (!found_.is_complete()) name_levels();
    if (!found_.chunks.were_blocks)
      say(kCaveat, "Read as the coordinates of blocks, they {}.",
          found_.tried_blocks ? "fit none either" : "lie in too few chunks to tell");
    name_other_games();
    const int32_t needed = found_.chunks_needed_for(found_.covered + 1);
    say(kCaveat,
        "More chunks may be wrong: slimes also come from swamps, trial chambers and the Oozing "
        "effect. {}{} allows another.",
        needed > 0 ? fmt::format("With {}, ", counted(needed, "more slime chunk")) : "",
        key_ref("mismatches", std::to_string(found_.covered + 1)));
  }

  void count_seeds() {
    const size_t count = found_.seeds.size();
    const int32_t most = found_.covered + (found_.was_stopped ? 1 : 0);
    const std::string fit =
        list_text() + (most == 0 ? "" : fmt::format(" with up to {} wrong", most));
    if (found_.was_stopped) {
      say(kOutcome, "Partial result: {} so far for {}, and {} of the search covered.",
          counted(count, "seed"), fit, share_text(report_.covered));
    } else {
      say(kOutcome, "{} {} {}.", counted(count, "seed"), count == 1 ? "fits" : "fit", fit);
      if (!found_.is_complete()) name_levels();
    }
    std::vector<std::string> levels;
    for (int32_t wrong = found_.fewest(); wrong <= most; ++wrong)
      levels.push_back(fmt::format("{} fit {}", grouped(seeds_with(wrong)),
                                   wrong == 0 ? "all" : fmt::format("all but {}", wrong)));
    if (most > 0)
      say(kDetail, "Of those, {}. The fewer wrong, the likelier.", joined(levels, ", "));
    if (!doubts_.empty()) {
      say(kDoubts,
          "Doubted: {} of the likeliest seeds. Slimes also come from swamps, trial chambers and "
          "the Oozing effect.",
          listed(doubts_, kMostNamed, [&](const Recovery::Doubt& doubt) {
            return fmt::format(
                "{} by {}", chunk_text(doubt.chunk),
                doubt.seeds == seeds_with(found_.fewest()) ? "all" : grouped(doubt.seeds));
          }));
    }
    if (const int32_t needed = found_.chunks_needed_for(found_.fewest()); needed > 0) {
      add(kCaveat,
          warning(fmt::format(
              "the chunks are too few, as about {} seeds would fit any such list by chance. "
              "Add at least {}.",
              roughly(found_.by_chance()), counted(needed, "more slime chunk"))));
    }
  }

  void name_world_seeds(const std::vector<SeedRow>& rows) {
    std::vector<int64_t> from_text;
    uint64_t drawn = 0;
    for (const SeedRow& row : rows) {
      if (row.world_seed && row.is_from_text) from_text.push_back(*row.world_seed);
      if (row.world_seed && !row.is_from_text) ++drawn;
    }
    say(kDetail, "The game could have drawn {} with these slime chunks. {}",
        counted(drawn, "world seed"),
        from_text.empty()
            ? "None comes from text."
            : "From text, or a short number: " + listed(from_text, kMostNamed, [](int64_t seed) {
                return std::to_string(seed);
              }) + '.');
  }

  /// Only a list that has the world's seed makes anything sure.
  void name_sure_chunks(const ChunkOdds& odds) {
    sure_slime_ = odds.with_odds(1);
    const size_t sure_not = odds.with_odds(0).size();
    const Region& view = odds.view();
    say(kSureChunks, "Within {} of {}, all agree that {} are slime and {} are not; {} are open.",
        counted(view.width / 2, "chunk"), chunk_text(middle_of(view)), grouped(sure_slime_.size()),
        grouped(sure_not), grouped(view.width * view.height - sure_slime_.size() - sure_not));
    if (!sure_slime_.empty())
      say(kSureChunks, "Surely slime, the nearest first: {}.",
          listed(sure_slime_, 4 * kMostNamed, chunk_text));
  }

  void advise(const ChunkOdds& odds) {
    if (found_.is_complete()) name_sure_chunks(odds);
    if (const auto& site = report_.site) {
      say(kSite,
          "By the odds, the best farm there is at block {},{}, with about {} slime blocks 24 to "
          "128 away. {} {} to {}.",
          site->block.x, site->block.z, grouped(std::llround(site->expected)),
          found_.is_complete() ? "Whichever seed is the world's, it has from"
                               : "In the listed seeds it has from",
          grouped(site->lowest), grouped(site->highest));
    }
    tests_ = odds.best_tests(kTests);
    if (tests_.empty()) return;
    say(kNextTests,
        "To rule out most seeds, test these chunks and add them as x,z or, if not slime, as x,z,0: "
        "{}.",
        listed(tests_, kTests, [&](Point chunk) {
          return fmt::format("{} slime in {}", chunk_text(chunk), share_text(odds.at(chunk)));
        }));
  }

  const RecoveryReport& report_;
  const Recovery& found_;
  std::vector<Recovery::Doubt> doubts_;
  std::vector<Point> sure_slime_, tests_;
  std::vector<RecoveryFinding> findings_;
};

void print_seed_table(std::ostream& out, std::span<const SeedRow> rows, size_t most,
                      const Context& context) {
  const Table table{{numbers("seed"), numbers("wrong"), numbers("world seed"), "origin"}};
  const std::vector<size_t> widths = {15, 5, 20, 6};
  out << table.line_of({"seed", "wrong", "world seed", "origin"}, widths);
  for (const SeedRow& row : rows.first(std::min(most, rows.size()))) {
    out << table.line_of({std::to_string(row.low_bits), std::to_string(row.mismatches),
                          world_seed_text(row), origin_of(row)},
                         widths);
  }
  if (rows.size() > most) out << more_rows_line(rows.size() - most, context);
}

void print_seed_json(std::ostream& out, const std::vector<SeedRow>& rows) {
  const char* separator = "\n";
  for (const SeedRow& row : rows) {
    out << fmt::format(R"({}{{"seed":"{}","mismatches":{},{}}})", std::exchange(separator, ",\n"),
                       row.low_bits, row.mismatches,
                       row.world_seed ? fmt::format(R"("world_seed":"{}","origin":"{}")",
                                                    *row.world_seed, origin_of(row))
                                      : R"("world_seed":null,"origin":null)");
  }
}

}  // namespace

bool RecoveryReport::fits() const {
  return !recovery.seeds.empty() && recovery.fewest() <= request.most_mismatches;
}

Recovered RecoveryReport::values() const {
  return values_by_topic().first;
}

std::pair<Recovered, std::vector<RecoveryFinding>> RecoveryReport::values_by_topic() const {
  Recovered all{fits(), recovery.is_complete(), recovery.covered, recovery.fewest(),
                rows_of(recovery)};
  all.site = site;
  const Findings findings(*this, all.seeds);
  findings.add_to(all);
  return {std::move(all), findings.by_topic()};
}

void RecoveryReport::look_around(const Context& context) {
  const Region view =
      request.has_center ? request.view : square_around(recovery.heart(), request.view.width / 2);
  const auto has_time_for = [&](const Region& chunks) {
    return area(chunks) * recovery.seeds.size() <= ChunkOdds::kMostTests;
  };
  if (recovery.seeds.empty() || recovery.was_stopped || !has_time_for(view)) return;
  const Mask mask = block_mask({});
  const Region positions = intersection(view, grown(kWorld, -mask.player_dx()));
  const Region around = grown(view, mask.player_dx());
  const bool has_site = area(positions) > 0 && has_time_for(around);
  const ChunkOdds wide(weighed(recovery.seeds), has_site ? around : view, request.rule, context);
  if (has_site) site = likely_site(wide, mask, positions, context);
  odds = wide.within(view);
}

void RecoveryReport::print(std::ostream& out, const std::string& format, PrintStyle style,
                           const Context& context) const {
  const std::vector<SeedRow> rows = rows_of(recovery);
  const Findings findings(*this, rows);
  if (format == "table") {
    if (!request.seed && !rows.empty()) {
      print_seed_table(out, rows, style.terminal ? kMostSeedsOnTerminal : SIZE_MAX, context);
      out << '\n';
    }
    if (odds && recovery.is_complete()) out << terminal_map(map_of(*odds), style.colour) << '\n';
    for (const Message& line : findings.lines()) out << line.labelled(context.spelling) << '\n';
    return;
  }
  if (format == "csv") {
    out << "seed,mismatches,world_seed,origin\n";
    for (const SeedRow& row : rows) {
      out << fmt::format("{},{},{},{}\n", row.low_bits, row.mismatches, world_seed_text(row),
                         origin_of(row));
    }
  } else {
    print_seed_json(out << R"({"seeds":[)", rows);
    out << "\n]," << output_text(findings.json(context.spelling)).substr(1) << '\n';
  }
  out.flush();
  note(context, findings.lines());
}

}  // namespace slimelab::host
