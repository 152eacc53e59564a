#include "report/recovery_report.hpp"

#include <fmt/format.h>

#include <ostream>

#include "base/numbers.hpp"
#include "query/world_seeds.hpp"
#include "report/chunk_map.hpp"
#include "report/json_output.hpp"
#include "report/remarks.hpp"
#include "report/table.hpp"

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
  std::vector<std::string> texts;
  for (const Item& item : std::span(items).first(std::min(items.size(), most)))
    texts.push_back(spell(item));
  return joined(texts, ", ") +
         (items.size() > most ? fmt::format(" and {} more", grouped(items.size() - most)) : "");
}

/// Calls visit(seed, world seed or null) for each row of the CSV.
template <class Visit>
void for_each_row(const Recovery& recovery, Visit visit) {
  for (const int64_t seed : recovery.seeds) {
    const std::vector<WorldSeed> worlds = world_seeds_of(seed);
    if (worlds.empty()) visit(seed, nullptr);
    for (const WorldSeed& world : worlds) visit(seed, &world);
  }
}

/// The sentences of a report, and the lists behind them.
class Findings {
 public:
  explicit Findings(const RecoveryReport& report)
      : report_(report), found_(report.recovery), doubts_(found_.doubts(report.rule)) {
    if (found_.were_blocks)
      say("warning: the list fits only as the coordinates of blocks, so it is read as those. A "
          "chunk's are a sixteenth of them, rounded down.");
    if (report.checked_seed) {
      judge_seed(*report.checked_seed);
    } else if (found_.seeds.empty()) {
      explain_nothing();
    } else {
      count_seeds();
      name_world_seeds();
    }
    if (report.odds && found_.is_complete) advise(*report.odds);
  }

  const std::vector<std::string>& lines() const { return lines_; }

  OutputJson json() const {
    const auto fields = [](Point chunk) { return OutputJson{{"x", chunk.x}, {"z", chunk.z}}; };
    OutputJson all{{"complete", found_.is_complete},
                   {"covered", report_.covered},
                   {"count", found_.seeds.size()},
                   {"mismatches", found_.mismatches},
                   {"were_blocks", found_.were_blocks},
                   {"chunks_needed", found_.chunks_needed_for(found_.mismatches)},
                   {"doubted", OutputJson::array()},
                   {"sure_slime", OutputJson::array()},
                   {"tests", OutputJson::array()},
                   {"findings", lines_}};
    for (const Recovery::Doubt& doubt : doubts_)
      all["doubted"].emplace_back(fields(doubt.chunk))["seeds"] = doubt.seeds;
    for (const Point chunk : sure_slime_) all["sure_slime"].push_back(fields(chunk));
    for (const Point chunk : tests_)
      all["tests"].emplace_back(fields(chunk))["odds"] = report_.odds->at(chunk);
    return all;
  }

 private:
  template <class... Arguments>
  void say(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    lines_.push_back(fmt::format(text, std::forward<Arguments>(arguments)...));
  }

  std::string list_text() const {
    return "the " + counted(found_.chunks.stencil.cells.size(), "listed chunk");
  }

  std::string fit_text() const {
    return found_.mismatches == 0 ? list_text()
                                  : fmt::format("all but {} of {}", found_.mismatches, list_text());
  }

  void name_other_games() {
    say("A server may have a salt of its own (seed-slime in spigot.yml; give it as --slime-salt), "
        "or the world may be "
        "Bedrock Edition, whose slime chunks do not depend on the seed.");
  }

  void judge_seed(int64_t seed) {
    say("Seed {} fits {}.", seed, fit_text());
    if (doubts_.empty()) return;
    say("It disagrees on {}.", listed(doubts_, SIZE_MAX, [](const Recovery::Doubt& doubt) {
          return chunk_text(doubt.chunk) + (doubt.is_listed_as_slime ? "" : " which is slime");
        }));
    if (found_.by_chance() < 0x1p48 * 1e-3) return;
    say("That is hardly better than any seed would do. The list may be of another world.");
    name_other_games();
  }

  void explain_nothing() {
    if (!found_.is_complete) {
      return say("Partial result: no seed so far fits {}, with {} of the search covered.",
                 fit_text(), share_text(report_.covered));
    }
    say("No seed fits {}{}.", list_text(),
        found_.mismatches == 0 ? "" : fmt::format(", even with {} wrong", found_.mismatches));
    say("Read as the coordinates of blocks, they {}.",
        found_.tried_blocks ? "fit none either" : "lie in too few chunks to tell");
    name_other_games();
    const int32_t needed = found_.chunks_needed_for(found_.mismatches + 1);
    say("More chunks may be wrong: slimes also come from swamps, trial chambers and the Oozing "
        "effect. {}--mismatches {} allows another.",
        needed > 0 ? fmt::format("With {}, ", counted(needed, "more slime chunk")) : "",
        found_.mismatches + 1);
  }

  void count_seeds() {
    const size_t count = found_.seeds.size();
    if (found_.is_complete) {
      say("{} {} {}.", counted(count, "seed"), count == 1 ? "fits" : "fit", fit_text());
    } else {
      say("Partial result: {} so far with {}, and {} of the search covered.",
          counted(count, "seed"), fit_text(), share_text(report_.covered));
    }
    if (!doubts_.empty()) {
      say("Doubted: {}. Slimes also come from swamps, trial chambers and the Oozing effect.",
          listed(doubts_, kMostNamed, [&](const Recovery::Doubt& doubt) {
            return fmt::format("{} by {}", chunk_text(doubt.chunk),
                               doubt.seeds == count ? "all" : grouped(doubt.seeds));
          }));
    }
    if (const int32_t needed = found_.chunks_needed_for(found_.mismatches); needed > 0) {
      say("warning: the chunks are too few, as about {} seeds would fit any such list by chance. "
          "Add at least {}.",
          roughly(found_.by_chance()), counted(needed, "more slime chunk"));
    }
  }

  void name_world_seeds() {
    std::vector<int64_t> from_text;
    uint64_t drawn = 0;
    for_each_row(found_, [&](int64_t /*seed*/, const WorldSeed* world) {
      if (world != nullptr && world->is_from_text) from_text.push_back(world->seed);
      if (world != nullptr && !world->is_from_text) ++drawn;
    });
    say("The game could have drawn {} with these slime chunks. {}", counted(drawn, "world seed"),
        from_text.empty()
            ? "None comes from text."
            : "From text, or a short number: " + listed(from_text, kMostNamed, [](int64_t seed) {
                return std::to_string(seed);
              }) + '.');
  }

  void advise(const ChunkOdds& odds) {
    sure_slime_ = odds.with_odds(1);
    const size_t sure_not = odds.with_odds(0).size();
    const Region& view = odds.view();
    say("Within {} of {}, all agree that {} are slime and {} are not; {} are open.",
        counted(view.width / 2, "chunk"), chunk_text(middle_of(view)), grouped(sure_slime_.size()),
        grouped(sure_not), grouped(view.width * view.height - sure_slime_.size() - sure_not));
    if (!sure_slime_.empty())
      say("Surely slime, the nearest first: {}.", listed(sure_slime_, 4 * kMostNamed, chunk_text));
    tests_ = odds.best_tests(kTests);
    if (tests_.empty()) return;
    say("To rule out most seeds, test these chunks and add them as x,z or, if not slime, as x,z,0: "
        "{}.",
        listed(tests_, kTests, [&](Point chunk) {
          return fmt::format("{} slime in {}", chunk_text(chunk), share_text(odds.at(chunk)));
        }));
  }

  const RecoveryReport& report_;
  const Recovery& found_;
  std::vector<Recovery::Doubt> doubts_;
  std::vector<Point> sure_slime_, tests_;
  std::vector<std::string> lines_;
};

void print_seed_table(std::ostream& out, const Recovery& recovery, size_t most) {
  const Table table{{{"seed", true}, {"world seed", true}, {"origin"}}};
  const std::vector<size_t> widths = {15, 20, 6};
  out << table.line_of({"seed", "world seed", "origin"}, widths);
  size_t rows = 0;
  for_each_row(recovery, [&](int64_t seed, const WorldSeed* world) {
    if (++rows > most) return;
    out << table.line_of({std::to_string(seed), world ? std::to_string(world->seed) : "",
                          world ? world->origin() : ""},
                         widths);
  });
  if (rows > most)
    out << fmt::format("... and {} more; --format csv lists them all\n", grouped(rows - most));
}

void print_seed_json(std::ostream& out, const Recovery& recovery) {
  const char* separator = "\n";
  for_each_row(recovery, [&](int64_t seed, const WorldSeed* world) {
    out << fmt::format(
        R"({}{{"seed":"{}","mismatches":{},{}}})", std::exchange(separator, ",\n"), seed,
        recovery.mismatches,
        world ? fmt::format(R"("world_seed":"{}","origin":"{}")", world->seed, world->origin())
              : R"("world_seed":null,"origin":null)");
  });
}

}  // namespace

void RecoveryReport::print(std::ostream& out, const std::string& format, PrintStyle style,
                           const Context& context) const {
  const Findings findings(*this);
  if (format == "table") {
    if (odds) {
      print_seed_table(out, recovery, style.terminal ? kMostSeedsOnTerminal : SIZE_MAX);
      out << '\n';
    }
    if (odds && recovery.is_complete) out << terminal_map(map_of(*odds), style.colour) << '\n';
    for (const std::string& line : findings.lines()) out << line << '\n';
    return;
  }
  if (format == "csv") {
    out << "seed,mismatches,world_seed,origin\n";
    for_each_row(recovery, [&](int64_t seed, const WorldSeed* world) {
      out << fmt::format("{},{},{},{}\n", seed, recovery.mismatches,
                         world ? std::to_string(world->seed) : "", world ? world->origin() : "");
    });
  } else {
    print_seed_json(out << R"({"seeds":[)", recovery);
    out << "\n]," << output_text(findings.json()).substr(1) << '\n';
  }
  out.flush();
  for (const std::string& line : findings.lines()) note(context, line);
}

}  // namespace slimelab::host
