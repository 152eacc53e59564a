// Seeds, read as the game reads them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {

/// The number that Java's Long.parseLong makes of the text, if it makes one.
std::optional<int64_t> decimal_seed(const std::string& text);

/// Gathers seeds from wherever the user wrote them.
class SeedList {
 public:
  /// `notes` gets a line for text that was hashed.
  explicit SeedList(Notes& notes) : notes_(notes) {}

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

  Notes& notes_;
  bool has_candidates_ = false;
  std::vector<SeedRange> ranges_;
  size_t hashed_ = 0, damaged_ = 0, pasted_ = 0;
};

/// Those of a CSV that `recover` wrote, each once. There are none in any other text.
std::vector<Candidate> candidates_in(const std::string& text, const std::string& source);

// What people paste in place of a seed: the game's reply, a link, a list, a server's settings.
// Hashed as text, each of these would give another world, and a confident answer about it.

/// The seeds in the text, or nothing if it is to be taken as it stands. Throws BadInput for text
/// that is most likely not meant as a seed, but does not say which is.
std::optional<std::vector<Line>> seeds_pasted_in(const Line& typed);

/// The same for a whole file that is one list in brackets, or a server.properties.
std::optional<std::vector<Line>> seeds_pasted_as_file(const std::vector<Line>& lines);

/// Throws BadInput, and names the way to mean the text itself.
[[noreturn]] void refuse_as_seed(const Line& typed, const std::string& what_it_is,
                                 const std::string& its_key = "");

[[noreturn]] void refuse_save(const Line& path);

}  // namespace slimelab::host
