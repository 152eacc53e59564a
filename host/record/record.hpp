// record.json: what was asked, on what, and what came of it. docs/formats.md describes the file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "experiment/experiment.hpp"
#include "query/row.hpp"

namespace slimelab::host {

enum class Status { kOk, kDeclined, kSkipped, kOverBudget, kFailed, kWrong };

const char* status_text(Status status);

/// One round of one contender.
struct Sample {
  double setup_seconds = 0, wall_seconds = 0, device_seconds = 0, total_seconds = 0;
  bool warmup = false, resumed = false;
  uint64_t count = 0;
  std::string hits_digest;
};

struct PluginRecord {
  std::string name, device, version, file, hash, build;
  std::map<std::string, std::string> options;
  std::string hardware;  ///< the GPU; empty for the CPU
  uint32_t lanes = 0;    ///< threads or GPUs
};

struct Difference {
  static constexpr size_t kMostKept = 500;

  uint64_t missing_count = 0, extra_count = 0;
  std::vector<Row> missing, extra;

  bool empty() const { return missing_count == 0 && extra_count == 0; }
  void add_missing(const Row& row) {
    if (missing_count++ < kMostKept) missing.push_back(row);
  }
  void add_extra(const Row& row) {
    if (extra_count++ < kMostKept) extra.push_back(row);
  }
};

/// One contender in one case.
struct ScannerResult {
  std::string label, scanner, device;
  Status status = Status::kOk;
  std::string message;
  std::vector<PluginRecord> plugins;  ///< the one that did most of the work comes last
  uint64_t parts = 0, parts_run = 0;
  double anchors = 0;
  std::vector<Sample> samples;
  std::map<std::string, double> figures;
  Difference difference;

  bool is_at_fault() const { return status == Status::kFailed || status == Status::kWrong; }
  bool is_projected() const { return parts_run < parts; }

  /// cpu or cuda, also where the choice was left to `auto`.
  const std::string& device_used() const {
    return plugins.empty() ? device : plugins.back().device;
  }
};

struct CaseRecord {  // NOLINT(bugprone-exception-escape): a false alarm about Json
  static constexpr size_t kFirstHits = 5;

  std::string name, title, key;
  Json question;
  uint64_t sample = 0;
  uint64_t count = 0;
  std::string hits_digest;  ///< empty if the case got no answer
  std::vector<Row> first_hits;
  std::vector<ScannerResult> results;

  bool has_answer() const { return !hits_digest.empty(); }

  /// Whether no scanner was at fault and, unless all were over a budget, one answered.
  bool went_well() const;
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
};

struct Record {
  static constexpr int kFormat = 1;

  std::string slimelab_version, name, description, started;
  std::string imported;  ///< where the timings come from, if slimelab did not measure them
  Machine machine;
  Manifest inputs;
  std::vector<CaseRecord> cases;
};

/// A case's record before it is run.
CaseRecord record_of(const Case& this_case);

Machine this_machine();

/// The time in UTC, as "2026-10-07T12:00:00Z".
std::string now_text();

void to_json(Json& json, const Row& row);
void to_json(Json& json, const Manifest& manifest);
void from_json(const Json& json, Manifest& manifest);
Json json_of(const Record& record);

/// Throws BadInput if the text is damaged or of a newer format. `source` names it in the message.
Record parse_record(const std::string& text, const std::string& source);

}  // namespace slimelab::host
