// slimelab as a library: find_package(slimelab), and link slimelab::lab.
//
//   slimelab::Lab lab;
//   const auto result = lab.find({{"seed", 0}, {"pattern", "2x2"}, {"radius", 500}});
//   for (const slimelab::Row& hit : result.hits()) ...
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "slimelab/lab/answers.hpp"
#include "slimelab/lab/context.hpp"
#include "slimelab/lab/count.hpp"
#include "slimelab/lab/errors.hpp"
#include "slimelab/lab/print_style.hpp"
#include "slimelab/lab/row.hpp"
#include "slimelab/lab/settings.hpp"

#pragma GCC visibility push(default)
namespace slimelab {

/// A seed as the game reads it: a decimal 64-bit integer, or else any text, which is hashed.
int64_t parse_seed(const std::string& text, const Context& context = {});

struct KeyHelp {
  std::string name;
  std::string argument;  ///< as the help shows it: "N", "java|bedrock", or nothing for a switch
};

/// Each key that the Lab's function of that name takes, in each of its spellings.
std::vector<KeyHelp> keys_for(const std::string& function);

/// What a search found. Copies share it, and it may outlive its Lab.
class Result {
 public:
  struct State;
  explicit Result(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  /// Whether the hits are all there are: not so for a sample, a dry run, a search that was stopped,
  /// or a best effort.
  bool complete() const;

  /// The share of the search that the hits stand for, from 0 to 1. A best effort vouches for none.
  double covered() const;

  /// The cases that were begun. A search has one, unless its settings sweep something.
  size_t cases() const;

  /// The hits of all cases or of one, from case 0, whether they were listed or only counted.
  uint64_t count() const;
  uint64_t count(size_t case_index) const;

  /// The listed hits of a case, in the order of hits.csv.
  std::vector<Row> hits(size_t case_index = 0) const;

  /// The same in pieces, for lists that need not fit in memory.
  void read_hits(size_t case_index, const std::function<void(std::span<const Row>)>& take,
                 const Context& context = {}) const;

  /// The counts of a case with `count-by`, by ascending key.
  const std::vector<Count>& counts(size_t case_index = 0) const;

  /// The text of timings.csv.
  std::string timings() const;

  /// The text of record.json.
  std::string record() const;

  /// What each scanner was expected to cost, as `--dry-run --format json` prints it.
  std::string estimates() const;

  /// The run folder, if one was kept.
  const std::optional<std::filesystem::path>& folder() const;

  /// What the command line prints, in the form that the key `format` names.
  void print(std::ostream& out, PrintStyle style = {}, const Context& context = {}) const;

  /// A line for each scanner that did not answer, and where the run was stored or can be resumed.
  std::vector<Message> messages() const;

  /// The same as lines of text.
  std::vector<std::string> remarks() const;

 private:
  std::shared_ptr<const State> state_;
};

/// Each function does what the command of its name does, and takes its flags as settings. Any may
/// throw BadInput or Interrupted, and std::runtime_error if a file cannot be written.
///
/// A Lab keeps its worker processes from call to call, and ends them when it is destroyed. Several
/// threads may call it at once. After fork(), the child must neither use nor destroy it.
class Lab {
 public:
  /// A search with the key `out` is stored there. Without it, each run() and each search that lasts
  /// gets a new folder inside `runs`, if that is given.
  explicit Lab(std::optional<std::filesystem::path> runs = std::nullopt);
  Lab(const Lab&) = delete;
  Lab& operator=(const Lab&) = delete;
  ~Lab();

  // The searches throw ScannerFailed, even if other scanners have answered, and WriteFailed.

  Result find(const Settings& settings, const Context& context = {});
  Result farm(const Settings& settings, const Context& context = {});

  /// `shape` is "rectangle" or "group".
  Result largest(const std::string& shape, const Settings& settings, const Context& context = {});

  /// The settings override those of the file. With an empty path they are the whole experiment.
  Result run(const std::filesystem::path& file, const Settings& settings = {},
             const Context& context = {});
  Result resume(const std::filesystem::path& folder, const Settings& settings = {},
                const Context& context = {});

  /// A finished run or an archive entry. One that keeps only its first hits is not complete().
  Result load(const std::filesystem::path& folder, const Context& context = {});

  /// The score of every anchor of a region, under a pattern or a farm's mask, in one world.
  Grid scores(const Settings& settings, const Context& context = {});

  /// Those of a pattern, or of a mask for a player at `center-block`, whose chunk is then 0,0.
  Grid weights(const Settings& settings, const Context& context = {});

  /// For each `block`, whether a slime can spawn there.
  std::vector<Spot> at(const Settings& settings, const Context& context = {});

  /// The seeds that fit the list `chunks`, with what they agree on.
  Recovered recover(const Settings& settings, const Context& context = {});

  /// With the key `out`, it writes that file too.
  Map map(const Settings& settings, const Context& context = {}, PrintStyle style = {});

  /// Returns the new entry's folder.
  std::filesystem::path archive(const std::filesystem::path& folder, const Settings& settings = {},
                                const Context& context = {});

  /// Draws the report of a finished run or an entry anew, and returns its file.
  std::filesystem::path report(const std::filesystem::path& folder);

  /// Old and new timings. It passes if all ran well and gave the stored hits.
  Report replay(const std::filesystem::path& folder, const Settings& settings = {},
                const Context& context = {});

  /// A league table. It passes if the runs agree on every answer, and pass the gate if
  /// `fail-if-slower` sets one.
  Report compare(const std::vector<std::filesystem::path>& folders, const Settings& settings = {},
                 const Context& context = {});

  /// Tests a scanner, given by name or by its library's path.
  Report check(const std::string& scanner, const Settings& settings = {},
               const Context& context = {});

  // These print the same to `out` as they go, in the form that the key `format` names. They return
  // whether a slime can spawn at every block, whether a seed fits, or whether the report passes.
  bool at(std::ostream& out, const Settings& settings, const Context& context = {});
  bool recover(std::ostream& out, const Settings& settings, const Context& context = {},
               PrintStyle style = {});
  bool replay(const std::filesystem::path& folder, std::ostream& out, const Settings& settings = {},
              const Context& context = {});
  bool compare(const std::vector<std::filesystem::path>& folders, std::ostream& out,
               const Settings& settings = {}, const Context& context = {});
  bool check(const std::string& scanner, std::ostream& out, const Settings& settings = {},
             const Context& context = {});

  /// Ends the workers that are idle, which frees their memory and the GPU.
  void release_workers();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace slimelab
#pragma GCC visibility pop
