// The run folder. A folder may come from a stranger, so nothing outside it is ever read on its
// word.
#pragma once

#include <string>

#include "experiment/experiment.hpp"
#include "experiment/inputs.hpp"
#include "record/journal.hpp"
#include "record/record.hpp"

namespace slimelab::host {

inline constexpr const char* kExperimentFile = "experiment.yaml";
inline constexpr const char* kQuestionsFile = "questions.json";
inline constexpr const char* kRecordFile = "record.json";
inline constexpr const char* kHitsFile = "hits.csv";
inline constexpr const char* kAllHitsFile = "hits.csv.gz";
inline constexpr const char* kTimingsFile = "timings.csv";
inline constexpr const char* kCountsFile = "counts.csv";
inline constexpr const char* kSourceFolder = "source";
inline constexpr const char* kReportFile = "report.html";

/// For the results of an interrupted run. Scripts take a record beside the journal for the end.
inline constexpr const char* kPartialFolder = "journal.partial";

inline constexpr size_t kLargestExperimentFile = kMebibyte;
inline constexpr size_t kLargestStoredInputs = 256 * kMebibyte;

/// Makes parent/STEM or, if that is taken, parent/STEM-2 and so on.
fs::path make_new_folder(const fs::path& parent, const std::string& stem);

/// Lower-case letters and digits with '-' between them, for a folder's name.
std::string slug(const std::string& name);

Manifest manifest_of(const Inputs& inputs);
void store_inputs(const fs::path& folder, const Inputs& inputs);

/// In today's form, whichever release wrote them. Throws BadInput if a file was edited after the
/// run.
Inputs load_inputs(const fs::path& folder, const Manifest& manifest);

void store_record(const fs::path& folder, Record record);
Record load_record(const fs::path& folder);

/// The file with the most hits that a run folder or an entry has.
fs::path hits_file_in(const fs::path& folder);

/// The path of a plain file inside the folder. Throws BadInput if it is missing or leads outside.
fs::path file_inside(const fs::path& folder, const fs::path& name);

class RunFolder {
 public:
  /// Where a run is kept whose experiment has no `out`.
  struct Fallback {
    std::optional<fs::path> parent{};  ///< of a new folder; with none, nothing is kept
    bool only_if_it_lasts = false;
  };

  /// For a new run. Nothing is written until the journal's first commit. The references outlive it.
  RunFolder(const Experiment& experiment, const Inputs& inputs, const Fallback& fallback,
            const Context& context);

  /// For the rest of an earlier run.
  explicit RunFolder(const fs::path& folder)
      : path_(folder), is_required_(true), journal_(folder) {}

  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  /// Takes away a folder that never got its journal, as on a full disk.
  ~RunFolder();

  Journal& journal() { return journal_; }

  /// Nothing, until it has been made and has its journal.
  std::optional<fs::path> path() const { return journal_.is_stored() ? path_ : std::nullopt; }

  bool may_be_kept() const { return !journal_.keeps_nothing(); }

  /// Whether the run gets a folder however short it is.
  bool is_required() const { return is_required_; }

 private:
  std::optional<fs::path> make(const Experiment& experiment, const Inputs& inputs,
                               const fs::path& parent, const Context& context);

  void remove();

  std::optional<fs::path> path_;
  bool was_there_ = false;
  bool is_required_;
  Journal journal_;
};

}  // namespace slimelab::host
