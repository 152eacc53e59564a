// The one place that knows what earlier releases stored, and how they read their inputs.
#pragma once

#include "answer/packed_hits.hpp"
#include "experiment/inputs.hpp"
#include "record/record.hpp"

namespace slimelab::host {

/// For a folder that has no questions.json: its inputs, with the questions that its release made of
/// them. The folder is not changed. `reading` is that of its manifest.
Inputs migrated(Inputs inputs, int reading, const fs::path& folder);

/// A row of hits from a journal of an earlier format, unless it is damaged.
std::optional<PackedHits> migrated_hits(const std::string& bytes, int64_t format);

/// Fills in what a record says only in other ways. `has_coverage` and `has_axes` say what it has.
void migrate(CaseRecord& stored, bool has_coverage, bool has_axes);

}  // namespace slimelab::host
