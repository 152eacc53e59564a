// The run folder. A folder may come from a stranger, so nothing outside it is ever read on its
// word.
#pragma once

#include <string>

#include "experiment/inputs.hpp"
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

/// Throws BadInput unless `folder` is absent or empty, since a run overwrites nothing.
void refuse_used_folder(const fs::path& folder);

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

}  // namespace slimelab::host
