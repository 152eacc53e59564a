#include "record/journal.hpp"

#include <fmt/format.h>

#include "base/console.hpp"

namespace slimelab::host {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timings, setup, wall, device, total, figures)

namespace {

constexpr double kSecondsBetweenCommits = 0.5;
constexpr double kSecondsBeforeFolder = 2;
constexpr size_t kMostPendingBytes = 32 * kMebibyte;

Json json_of(const ScanState& state) {
  Json done = Json::array();
  for (const auto& parts : state.done) done.push_back({parts.lower(), parts.upper()});
  return {{"done", done},           {"named", state.listed},      {"counted", state.counted},
          {"tally", state.timings}, {"hardware", state.hardware}, {"lanes", state.lanes}};
}

ScanState scan_state_of(const Json& json) {
  ScanState state{{},
                  json.at("named"),
                  json.at("counted"),
                  json.at("tally"),
                  json.at("hardware"),
                  json.at("lanes")};
  for (const Json& parts : json.at("done")) {
    state.done += PartSet::interval_type(parts.at(0).get<uint64_t>(), parts.at(1).get<uint64_t>());
  }
  return state;
}

}  // namespace

Journal::Journal(Json about, std::function<std::optional<fs::path>()> make_folder)
    : about_(std::move(about)), make_folder_(std::move(make_folder)) {}

Journal::Journal(const fs::path& folder) : is_resumed_(true) {
  const auto nothing_to_resume = [&] {
    return BadInput(fmt::format(
        "{} holds no journal of a started run, so there is nothing to resume", folder.string()));
  };
  if (!exists(folder / kFileName)) throw nothing_to_resume();
  database_.emplace(folder / kFileName, false);
  lock();
  auto version = database_->select("PRAGMA user_version");
  const int64_t format = version.step() ? version.integer(0) : 0;
  if (format == 0) throw nothing_to_resume();
  if (format > kFormat) {
    throw BadInput(fmt::format("the journal in {} has the newer format {}; upgrade slimelab",
                               folder.string(), format));
  }
  about_ = get("about").value_or(nullptr);
  if (about_.is_null()) database_->damaged("it does not say what was run");
}

/// The lock is held until the process ends, however it ends.
void Journal::lock() {
  database_->run("PRAGMA locking_mode = EXCLUSIVE");
  database_->run("BEGIN EXCLUSIVE");
  database_->run("COMMIT");
}

void Journal::create(const fs::path& folder) {
  database_.emplace(folder / kFileName, true);
  lock();
  database_->run("BEGIN");
  database_->run("CREATE TABLE facts (key BLOB PRIMARY KEY, json BLOB, hash BLOB)");
  database_->run("CREATE TABLE hits (scan BLOB, batch INTEGER, hits BLOB, hash BLOB)");
  database_->run("CREATE INDEX hits_by_scan ON hits (scan)");
  database_->run(fmt::format("PRAGMA user_version = {}", kFormat).c_str());
  put("about", about_);
  database_->run("COMMIT");
}

void Journal::put(const std::string& key, const Json& value) const {
  const std::string text = json_text(value);
  database_->run("REPLACE INTO facts VALUES (?, ?, ?)", key, text, hash_of(text));
}

std::optional<Json> Journal::get(const std::string& key) const {
  if (!is_resumed_) return std::nullopt;
  auto row = database_->select("SELECT json, hash FROM facts WHERE key = ?", key);
  if (!row.step()) return std::nullopt;
  if (hash_of(row.bytes(0)) != row.bytes(1)) database_->damaged("a checksum differs");
  return Json::parse(row.bytes(0));
}

void Journal::pin(const std::string& plugin, const std::string& hash) {
  const std::string key = "plugin " + plugin;
  if (const auto pinned = get(key); pinned && *pinned != hash) {
    throw BadInput(
        fmt::format("the plugin {} has changed since the run was started, so its parts "
                    "may be others now; put the old build back or start again",
                    plugin));
  }
  pending_facts_[key] = hash;
}

bool Journal::has_scan(const std::string& key) const {
  return get("scan " + key).has_value();
}

ScanState& Journal::begin(const std::string& key,
                          const std::function<void(std::span<const Hit>)>& take) {
  if (!scan_.empty()) pending_facts_["scan " + scan_] = json_of(state_);
  scan_ = key;
  const auto stored = get("scan " + key);
  state_ = stored ? scan_state_of(*stored) : ScanState{};
  if (!stored) return state_;

  uint64_t found = 0;
  std::vector<int64_t> orphans;  // of batches that never finished, and will be cut anew
  auto row = database_->select("SELECT rowid, batch, hits, hash FROM hits WHERE scan = ?", scan_);
  while (row.step()) {
    check_interrupt();
    if (!boost::icl::contains(state_.done, static_cast<uint64_t>(row.integer(1)))) {
      orphans.push_back(row.integer(0));
      continue;
    }
    if (hash_of(row.bytes(2)) != row.bytes(3)) database_->damaged("a checksum differs");
    std::vector<Hit> hits(row.bytes(2).size() / sizeof(Hit));
    std::memcpy(hits.data(), row.bytes(2).data(), hits.size() * sizeof(Hit));
    found += hits.size();
    take(hits);
  }
  if (found != state_.listed) database_->damaged("hits are missing");
  database_->run("BEGIN");
  for (const int64_t orphan : orphans) database_->run("DELETE FROM hits WHERE rowid = ?", orphan);
  database_->run("COMMIT");
  return state_;
}

void Journal::add_hits(uint64_t batch, std::span<const Hit> hits) {
  if (!database_ && !make_folder_) return;
  pending_hits_.push_back({scan_,
                           static_cast<int64_t>(batch),
                           {reinterpret_cast<const char*>(hits.data()), hits.size_bytes()}});
  pending_bytes_ += hits.size_bytes();
}

void Journal::commit_if_due() {
  const double wait = database_ ? kSecondsBetweenCommits : kSecondsBeforeFolder;
  if (since_commit_.seconds() > wait || pending_bytes_ > kMostPendingBytes) commit();
}

void Journal::commit() {
  try {
    if (const auto make_folder = std::exchange(make_folder_, nullptr)) {
      if (const auto folder = make_folder()) create(*folder);
    }
    if (database_) write_pending();
  } catch (const std::exception&) {
    database_.reset();  // rolls back, and keeps later commits from skipping what this one lost
    is_resumed_ = false;
    throw;
  }
  pending_facts_.clear();
  pending_hits_.clear();
  pending_bytes_ = 0;
  since_commit_.restart();
}

void Journal::write_pending() {
  database_->run("BEGIN");
  for (const PendingHits& hits : pending_hits_) {
    database_->run("INSERT INTO hits VALUES (?, ?, ?, ?)", hits.scan, hits.batch, hits.bytes,
                   hash_of(hits.bytes));
  }
  for (const auto& [key, value] : pending_facts_) put(key, value);
  if (!scan_.empty()) put("scan " + scan_, json_of(state_));
  database_->run("COMMIT");
}

}  // namespace slimelab::host
