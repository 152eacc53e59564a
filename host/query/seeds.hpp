// Seeds, read as the game reads them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "slimelab/query.hpp"

namespace slimelab::host {

/// Slime chunks depend on the low 48 bits of a seed alone, so these are all the maps there are.
inline constexpr SeedRange kAllSeeds{0, (int64_t{1} << 48) - 1};

/// The number that Java's Long.parseLong makes of the text, if it makes one.
std::optional<int64_t> decimal_seed(const std::string& text);

/// Gathers seeds from wherever the user wrote them.
class SeedList {
 public:
  /// `notes` gets a line for text that was hashed.
  explicit SeedList(std::vector<std::string>& notes) : notes_(notes) {}

  /// One seed, FROM..TO, `all`, or what pasted_seeds.hpp reads.
  void add(const Line& typed);

  /// One seed, whatever it is spelt like.
  void add_text(const Line& typed);

  void add_range(const Line& from, const Line& to);

  /// A seed or a range on each line, or CSV with a column called seed.
  void add_file(const std::string& text, const std::string& source);

  /// A line of such a file, if that is no CSV.
  void add_file_line(const Line& line);

  /// Whether some came from a file that `recover` wrote.
  bool has_candidates() const { return has_candidates_; }

  /// Each seed once, in ascending order.
  Seeds merged(const SourceLocation& location);

 private:
  void add_pasted(const Line& typed);
  void add_found(const std::vector<Line>& seeds, const std::string& where);

  std::vector<std::string>& notes_;
  bool has_candidates_ = false;
  std::vector<SeedRange> ranges_;
  size_t hashed_ = 0, damaged_ = 0, pasted_ = 0;
};

/// A seed that may be a world's, and the chunks seen there that it gets wrong.
struct Candidate {
  int32_t mismatches;
  int64_t seed;

  auto operator<=>(const Candidate&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Those of a CSV that `recover` wrote, each once. There are none in any other text.
std::vector<Candidate> candidates_in(const std::string& text, const std::string& source);

/// The first `count` seeds.
Seeds first_seeds(const Seeds& seeds, uint64_t count);

bool is_same(const Seeds& a, const Seeds& b);

/// The seeds' part of the key of a question or a scan.
std::string seeds_key(const Seeds& seeds);

/// "seed 7", "seeds 0..999", "all 2^48 seeds", "12 seeds"
std::string seeds_text(const Seeds& seeds);

}  // namespace slimelab::host
