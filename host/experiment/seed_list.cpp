#include "experiment/seed_list.hpp"

#include <fmt/format.h>
#include <unictype.h>

#include <algorithm>
#include <charconv>

#include "base/list_file.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostSeedNotes = 20;
constexpr size_t kLongestTypedSeed = 32;

int64_t java_hash(const std::string& text) {
  uint32_t hash = 0;
  for (const char16_t unit : utf16(text)) hash = hash * 31 + unit;
  return static_cast<int32_t>(hash);
}

bool is_digit(char16_t unit) {
  return uc_decimal_value(unit) >= 0;
}

/// Digits with nothing but what a spreadsheet, a word processor or the game's chat adds to them.
bool looks_like_a_number(const std::string& text) {
  const std::u16string units = utf16(text);
  const auto belongs = [](char16_t c) {
    return is_digit(c) || uc_is_property_white_space(c) || uc_is_property_dash(c) ||
           uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Cf) ||
           std::u16string_view(u"+.,_'\u2019eEL[]").find(c) != std::u16string_view::npos;
  };
  return std::ranges::any_of(units, is_digit) && std::ranges::all_of(units, belongs);
}

void refuse_line_break(const Line& seed) {
  if (seed.text.find('\n') == std::string::npos) return;
  throw BadInputAt(seed.location,
                   "a quoted line break starts here, which no seed has; put the seeds under a "
                   "header 'seed', one in each row");
}

/// Those of a file that has a number on each line and nothing else, as a long one mostly has.
std::optional<std::vector<SeedRange>> plain_seeds_in(std::string_view text) {
  std::vector<SeedRange> seeds;
  while (!text.empty()) {
    int64_t seed = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
    text.remove_prefix(end - text.data());
    if (error != std::errc() || !(text.empty() || text.starts_with('\n'))) return std::nullopt;
    text.remove_prefix(text.empty() ? 0 : 1);
    seeds.push_back({seed, seed});
  }
  return seeds;
}

bool is_comment(const std::string& line) {
  return line.starts_with('#') || line.starts_with(';');
}

}  // namespace

std::optional<int64_t> decimal_seed(const std::string& text) {
  std::string digits;  // Java takes the digits of any script
  const std::u16string units = utf16(text);
  for (size_t i = 0; i < units.size(); ++i) {
    if (is_digit(units[i])) {
      digits += static_cast<char>('0' + uc_decimal_value(units[i]));
    } else if (i == 0 && units[i] == '-') {
      digits += '-';
    } else if (i != 0 || units[i] != '+') {
      return std::nullopt;
    }
  }
  int64_t seed = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), seed);
  return result.ec == std::errc() ? std::optional(seed) : std::nullopt;
}

void SeedList::add(const Line& typed) {
  const std::string text = trim(typed.text);
  if (lower(text) == "all") return ranges_.push_back(kAllSeeds);
  if (const size_t dots = text.find(".."); dots != std::string::npos) {
    const std::string from = text.substr(0, dots);
    const std::string to = text.substr(dots + 2);
    if (looks_like_a_number(from) && looks_like_a_number(to)) {
      return add_range({typed.location, from}, {typed.location, to});
    }
  }
  add_pasted({typed.location, text});
}

void SeedList::add_pasted(const Line& typed) {
  const auto found = seeds_pasted_in(typed);
  found ? add_found(*found, in_quotes(typed.text)) : add_text(typed);
}

void SeedList::add_found(const std::vector<Line>& seeds, const std::string& where) {
  if (++pasted_ <= kMostSeedNotes) {
    notes_.push_back(fmt::format("{} is read as {}.", where,
                                 seeds.size() == 1 ? "the seed " + in_quotes(seeds[0].text)
                                                   : counted(seeds.size(), "seed")));
  }
  for (const Line& seed : seeds) add_text(seed);
}

void SeedList::add_text(const Line& typed) {
  const std::string text = trim(typed.text);
  if (text.empty()) throw BadInputAt(typed.location, "the seed is empty");
  if (const auto seed = decimal_seed(text)) return ranges_.push_back({*seed, *seed});

  if (!is_utf8(text)) {
    typed.location.refuse(
        "the seed {} is not UTF-8, so it would be hashed to another world; type it in a UTF-8 "
        "terminal",
        in_quotes(text));
  }
  const int64_t seed = java_hash(text);
  ranges_.push_back({seed, seed});
  const bool damaged = looks_like_a_number(text);
  if (++(damaged ? damaged_ : hashed_) > kMostSeedNotes) return;
  notes_.push_back(
      damaged ? typed.location.place(warning(
                    fmt::format("the seed {} looks like a damaged number. It is no plain 64-bit "
                                "integer, so it is hashed as the game would hash it, to {}.",
                                in_quotes(text), seed),
                    "If you meant a number, copy all its digits from /seed."))
              : fmt::format("The text {} is hashed as the game would hash it, to the seed {}.",
                            in_quotes(text), seed));
  if (utf16(text).size() > kLongestTypedSeed) {
    notes_.push_back(warning(
        fmt::format("the game's box keeps only the first {} characters of a seed, and {} "
                    "is longer. Give only those, unless a server's level-seed has it whole.",
                    kLongestTypedSeed, in_quotes(text))));
  }
  if (text.find("\uFFFD") != std::string::npos) {
    notes_.push_back(warning(in_quotes(text) + " has the mark that stands for a lost character."));
  }
}

void SeedList::add_range(const Line& from, const Line& to) {
  const auto end_of = [](const Line& end) {
    if (const auto seed = decimal_seed(trim(end.text))) return *seed;
    return parse_integer(end.location, "the end of a range of seeds", end.text, -kAllSeeds.last - 1,
                         kAllSeeds.last + 1);  // 1e6 and 1_000 are safe here: no text is meant
  };
  const SeedRange range{end_of(from), end_of(to)};
  if (range.first > range.last) {
    from.location.refuse("the range of seeds runs backwards; write {}..{}", range.last,
                         range.first);
  }
  ranges_.push_back(range);
}

void SeedList::add_file(const std::string& text, const std::string& source) {
  if (const auto plain = plain_seeds_in(text)) {
    ranges_.insert(ranges_.end(), plain->begin(), plain->end());
    return;
  }
  const std::vector<Line> lines = list_lines(text, source);
  if (const auto found = seeds_pasted_as_file(lines)) {
    if (text.find("level-seed") != std::string::npos) {
      notes_.emplace_back(
          warning("level-seed counts only when a world is made. /seed on the server is certain."));
    }
    return add_found(*found, source);
  }
  if (const auto rows = named_rows(lines, {"seed"})) {
    for (const auto& [location, cells] : *rows) {
      refuse_line_break({location, cells.at("seed")});
      add_pasted({location, cells.at("seed")});
    }
    has_candidates_ =
        has_candidates_ || (!rows->empty() && rows->front().cells.contains("mismatches"));
    return;
  }
  for (const Line& line : lines) add_file_line(line);
}

void SeedList::add_file_line(const Line& line) {
  const char* end = line.text.data() + line.text.size();
  int64_t seed = 0;
  if (const auto [at, error] = std::from_chars(line.text.data(), end, seed);
      at == end && error == std::errc())
    return ranges_.push_back({seed, seed});  // the usual line
  refuse_line_break(line);
  if (const size_t close = line.text.rfind('"'); line.text.starts_with('"') && close > 0) {
    const std::string rest = trim(line.text.substr(close + 1));
    if (rest.empty() || is_comment(rest)) {
      return add_text({line.location, line.text.substr(1, close - 1)});
    }
  }
  const std::string spaced = replaced(line.text, "\t", " ");
  const std::string text = line.text.substr(0, std::min(spaced.find(" #"), spaced.find(" ;")));
  if (lower(trim(text)) == "all") {
    throw BadInputAt(line.location,
                     "put \"all\" in quotes if it is a seed's text; to search every "
                     "seed, use " +
                         key_ref("seed", "all") + " in place of the file");
  }
  add({line.location, text});
}

Seeds SeedList::merged(const SourceLocation& location) {
  if (ranges_.empty()) throw BadInputAt(location, "there is no seed in it");
  if (std::max(hashed_, damaged_) > kMostSeedNotes) {
    notes_.push_back(
        fmt::format("In all, {} were hashed, and {} of them look like damaged numbers.",
                    counted(hashed_ + damaged_, "text"), damaged_));
  }
  std::ranges::sort(ranges_, [](auto& a, auto& b) { return a.first < b.first; });
  std::vector<SeedRange> merged;
  for (const SeedRange& range : ranges_) {
    if (!merged.empty() && (range.first <= merged.back().last ||  //
                            range.first - 1 == merged.back().last)) {
      merged.back().last = std::max(merged.back().last, range.last);
    } else {
      merged.push_back(range);
    }
  }
  __int128 total = 0;
  for (const SeedRange& range : merged) total += __int128{range.last} - range.first + 1;
  if (total > kAllSeeds.last + 1) {
    throw BadInputAt(location,
                     "these are more than 2^48 seeds; only the low 48 bits of a seed count, "
                     "so 'all' alone covers every world");
  }
  return Seeds(std::move(merged));
}

std::vector<Candidate> candidates_in(const std::string& text, const std::string& source) {
  std::vector<Candidate> candidates;
  for (const auto& [location, cells] : named_rows(list_lines(text, source), {"seed", "mismatches"})
                                           .value_or(std::vector<NamedRow>())) {
    candidates.push_back(
        {static_cast<int32_t>(
             parse_integer(location, "mismatches", cells.at("mismatches"), 0, 4096)),
         parse_integer(location, "a candidate's seed", cells.at("seed"), INT64_MIN, INT64_MAX)});
  }
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  return candidates;
}

}  // namespace slimelab::host
