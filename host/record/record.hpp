// record.json: what was asked, on what, and what came of it. docs/formats.md describes the file.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "benchmark/benchmark.hpp"

namespace slimelab::host {

struct CaseRecord {
  static constexpr size_t kFirstHits = 5;

  std::string name, title, key;
  std::string question;  ///< as JSON, for other programs to read
  uint64_t sample = 0;
  uint64_t count = 0;
  std::string hits_digest;  ///< empty if the case got no answer
  std::vector<Row> first_hits;
  std::vector<ScannerResult> results;
  std::vector<Count> counts{};  ///< if it counts by keys
  Coverage coverage{};          ///< of its answer
  std::optional<double> stop_after{};
  int32_t sign = 1;  ///< -1 where lower scores are better

  double seconds_given() const { return stop_after.value_or(INFINITY); }
  bool has_best_effort() const {
    return std::ranges::any_of(results, &ScannerResult::is_best_effort);
  }

  bool has_answer() const { return !hits_digest.empty(); }

  /// Whether its hits are all there are.
  bool is_complete() const { return has_answer() && coverage.is_complete(); }

  /// Whether no scanner was at fault and, unless all were over a budget, one answered.
  bool went_well() const;

  /// Whether it has no answer, and a scanner with that status.
  bool lacks_answer_for(Status status) const;
};

struct Machine {
  std::string cpu, system, compiler;
  uint32_t cores = 0;
  uint64_t memory_bytes = 0;
};

struct StoredFile {
  std::string name;  ///< as in Inputs::files
  std::string path;  ///< within the folder
  std::string hash;
};

/// How a folder holds a run's inputs.
struct Manifest {
  std::string command, experiment_hash, overrides;
  std::vector<StoredFile> files;
  std::string questions_hash;  ///< empty in a folder that needs migrate()
  int reading = 3;             ///< of the texts in such a folder
};

/// A plugin's source, as an archive entry keeps it.
struct Source {
  std::string path;          ///< of its folder, within the entry
  std::string hash;          ///< of the names and bytes of its files
  std::string commit;        ///< empty outside git
  bool has_changes = false;  ///< since that commit
  std::map<std::string, std::string>
      builds;  ///< the run's libraries that were built from it: file names by hash
};

struct Record {
  static constexpr int kFormat = 1;

  std::string slimelab_version, name, description, started;
  std::string imported;  ///< where the timings come from, if slimelab did not measure them
  Machine machine;
  Manifest inputs;
  std::vector<CaseRecord> cases;
  std::vector<Source> sources{};

  /// Those of all cases.
  std::vector<std::reference_wrapper<const ScannerResult>> results() const;
  std::vector<PluginRecord> plugins() const;

  /// The best score there is, if a case with that key has proved it.
  std::optional<int32_t> optimum(const std::string& key) const;

  bool is_complete() const {
    return !cases.empty() && std::ranges::all_of(cases, &CaseRecord::is_complete);
  }
};

CaseRecord record_of(const Case& this_case, const CaseResult& result);

Machine this_machine();

/// The time in UTC, as "2026-10-07T12:00:00Z".
std::string now_text();

/// No record is larger, so that each can be read back.
inline constexpr size_t kLargestRecord = 512 * kMebibyte;

/// A size that the experiment's record will not exceed, but for its lists of wrong hits.
size_t most_record_bytes(const Experiment& experiment, const Estimates& estimates);

/// On one line, or as record.json has it.
std::string record_text(const Record& record, bool indented);

/// Throws BadInput if the text is damaged or of a newer format. `source` names it in the message.
Record parse_record(const std::string& text, const std::string& source);

}  // namespace slimelab::host
