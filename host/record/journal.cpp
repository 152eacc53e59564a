#include "record/journal.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include "base/text.hpp"
#include "os/files.hpp"
#include "record/json.hpp"
#include "record/migration.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunStart, inputs, name, started, format, plugin_dirs, libraries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, value, is_sum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Timings, setup, wall, device, total, figures, busy,
                                                cpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repeats, sum, searches)

namespace {

constexpr double kSecondsBetweenCommits = 0.5;
constexpr double kSecondsBeforeFolder = 2;
constexpr const char* kScriptCopies = "scripts";
constexpr size_t kMostPendingBytes = 32 * kMebibyte;

std::string text_of(const ScanState& state) {
  Json done = Json::array();
  for (const Batch& run : state.done.runs()) done.push_back({run.first, run.first + run.count});
  return json_text({{"done", done},
                    {"named", state.listed},
                    {"counted", state.counted},
                    {"tally", state.timings},
                    {"hardware", state.hardware},
                    {"lanes", state.threads}});
}

ScanState scan_state_of(const Json& json) {
  ScanState state{{},
                  json.at("named"),
                  json.at("counted"),
                  json.at("tally"),
                  json.at("hardware"),
                  json.at("lanes")};
  for (const Json& run : json.at("done")) {
    const uint64_t first = run.at(0);
    state.done.add({first, run.at(1).get<uint64_t>() - first});
  }
  return state;
}

/// Text is bound as a BLOB, as the format has it: to SQLite a BLOB never equals a TEXT.
template <class... Arguments>
SQLite::Statement statement(SQLite::Database& database, const char* sql,
                            const Arguments&... arguments) {
  SQLite::Statement prepared(database, sql);
  int index = 0;
  [[maybe_unused]] const auto bind = [&]<class T>(const T& argument) {
    if constexpr (std::is_integral_v<T>) {
      prepared.bind(++index, argument);
    } else {
      prepared.bind(++index, argument.data(), static_cast<int>(argument.size()));
    }
  };
  (bind(arguments), ...);
  return prepared;
}

/// The same for any plugin. `by_path` says how the experiment names it.
fs::path copy_of_plugin(const fs::path& run_folder, const Plugin& plugin, bool by_path) {
  if (by_path) return copy_of_library(run_folder, plugin.file);

  if (source_of(plugin.file).is_script)
    return plugin_copies_in(run_folder) / kScriptCopies / name_in(plugin.file) /
           plugin.file.filename();
  return plugin_copies_in(run_folder) /
         (plugin.info.name + "-" + plugin.info.device + source_of(plugin.file).ending);
}

/// Does nothing if the file has no longer that hash, or if there is no room for the copy.
void keep_copy(const fs::path& library, const std::string& hash, const fs::path& copy) try {
  const auto files = plugin_bytes(library);
  if (plugin_hash(library) != hash) return;
  for (const auto& [name, bytes] : files) {
    const fs::path file = name == library.filename() ? copy : copy.parent_path() / name;
    create_directories(file.parent_path());
    write_file(file, bytes);
  }
} catch (const std::runtime_error&) {
  return;  // the run is worth more than the copy
}

template <class Fact>
std::optional<Fact> parsed(const std::optional<std::string>& json) {
  return json ? std::optional(Json::parse(*json).get<Fact>()) : std::nullopt;
}

}  // namespace

Journal::Journal(RunStart start, MakeFolder make_folder)
    : start_(std::move(start)), make_folder_(std::move(make_folder)) {}

Journal::~Journal() = default;

Journal::Journal(const fs::path& folder) : is_resumed_(true), is_stored_(true) {
  const auto nothing_to_resume = [&] {
    return BadInput(fmt::format(
        "{} holds no journal of a started run, so there is nothing to resume", folder.string()));
  };
  if (!exists(folder / kFileName)) throw nothing_to_resume();
  int64_t format = 0;
  try {
    open(folder, SQLite::OPEN_READWRITE);
    format = database_->execAndGet("PRAGMA user_version").getInt64();
  } catch (const SQLite::Exception& error) {
    explain(error);
  }
  if (format == 0) throw nothing_to_resume();
  if (format > kFormat)
    refuse("the journal in {} has the newer format {}; upgrade slimelab", folder.string(), format);
  const auto about = get("about");
  if (!about) damaged("it does not say what was run");
  start_ = Json::parse(*about);
  if (format < kFormat) migrate_hits(format);
}

void Journal::migrate_hits(int64_t format) try {
  SQLite::Transaction transaction(*database_);
  for (auto row = statement(*database_, "SELECT rowid, hits, hash FROM hits"); row.executeStep();) {
    const std::string old = row.getColumn(1).getString();
    const auto hits =
        hash_of(old) == row.getColumn(2).getString() ? migrated_hits(old, format) : std::nullopt;
    if (!hits) damaged("a checksum differs");
    statement(*database_, "UPDATE hits SET hits = ?, hash = ? WHERE rowid = ?", hits->bytes(),
              hash_of(hits->bytes()), row.getColumn(0).getInt64())
        .exec();
  }
  database_->exec(fmt::format("PRAGMA user_version = {}", kFormat));
  transaction.commit();
} catch (const SQLite::Exception& error) {
  explain(error);
}

/// Takes a lock that is held until the journal is closed, however the process ends.
void Journal::open(const fs::path& folder, int flags) {
  file_ = folder / kFileName;
  database_ = std::make_unique<SQLite::Database>(absolute(file_).string(), flags);
  database_->exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
}

void Journal::create(const fs::path& folder) {
  open(folder, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  SQLite::Transaction transaction(*database_);
  database_->exec(
      "CREATE TABLE facts (key BLOB PRIMARY KEY, json BLOB, hash BLOB);"
      "CREATE TABLE hits (scan BLOB, batch INTEGER, hits BLOB, hash BLOB);"
      "CREATE INDEX hits_by_scan ON hits (scan);");
  database_->exec(fmt::format("PRAGMA user_version = {}", kFormat));
  put("about", json_text(start_));
  transaction.commit();
  is_stored_ = true;
}

void Journal::damaged(std::string_view how) const {
  refuse("the journal {} is damaged ({}); start the search again", file_.string(), how);
}

void Journal::explain(const SQLite::Exception& error) const {
  const int code = error.getErrorCode();
  if (code == SQLITE_BUSY) {
    refuse("{} is in use by another slimelab; wait for it or stop it",
           file_.parent_path().string());
  }
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
    damaged(error.what());
  const int cause =
      code == SQLITE_IOERR && database_ ? sqlite3_system_errno(database_->getHandle()) : 0;
  throw std::runtime_error(fmt::format("cannot write the journal {}: {}", file_.string(),
                                       cause != 0 ? std::strerror(cause) : error.getErrorStr()));
}

void Journal::put(const std::string& key, const std::string& json) const {
  statement(*database_, "REPLACE INTO facts VALUES (?, ?, ?)", key, json, hash_of(json)).exec();
}

std::optional<std::string> Journal::get(const std::string& key) const try {
  if (!is_resumed_) return std::nullopt;
  auto row = statement(*database_, "SELECT json, hash FROM facts WHERE key = ?", key);
  if (!row.executeStep()) return std::nullopt;
  std::string text = row.getColumn(0).getString();
  if (hash_of(text) != row.getColumn(1).getString()) damaged("a checksum differs");
  return text;
} catch (const SQLite::Exception& error) {
  explain(error);
}

std::optional<std::string> Journal::first_build(const UsedPlugin& used) const {
  return parsed<std::string>(get("plugin " + used.name));
}

std::set<std::string> Journal::first_builds() const try {
  std::set<std::string> hashes;
  auto row = statement(*database_, "SELECT key FROM facts WHERE CAST(key AS TEXT) LIKE 'plugin %'");
  while (row.executeStep()) {
    if (const auto hash = get(row.getColumn(0).getString()))
      hashes.insert(Json::parse(*hash).get<std::string>());
  }
  return hashes;
} catch (const SQLite::Exception& error) {
  explain(error);
}

void Journal::pin(const UsedPlugin& used) {
  if (keeps_nothing() || !pinned_.insert(used.name).second) return;
  if (const fs::path& file = used.plugin.file; source_of(file).is_script)
    scripts_[used.hash] = {used.plugin.info.name, file.filename(), plugin_bytes(file)};
  if (first_build(used)) return;
  pending_facts_["plugin " + used.name] = json_text(used.hash);
  pending_copies_.push_back(used);
}

bool Journal::has_copy_of(const UsedPlugin& used) const {
  const fs::path copy = copy_of_plugin(file_.parent_path(), used.plugin, used.is_named_by_path);
  return is_regular_file(copy) && plugin_hash(copy) == first_build(used);
}

std::optional<uint64_t> Journal::parts_done(const std::string& key) const {
  const auto stored = get("scan " + key);
  return stored ? std::optional(scan_state_of(Json::parse(*stored)).done.size()) : std::nullopt;
}

ScanState& Journal::begin(const std::string& key) {
  if (!scan_.empty()) pending_facts_["scan " + scan_] = text_of(state_);
  scan_ = key;
  const auto stored = get("scan " + key);
  state_ = stored ? scan_state_of(Json::parse(*stored)) : ScanState{};

  return state_;
}

void Journal::take_stored_hits(const TakeHits& take) try {
  if (!get("scan " + scan_)) return;
  uint64_t found = 0;
  std::vector<int64_t> orphans;  // of batches that never finished, and will be cut anew
  auto row =
      statement(*database_, "SELECT rowid, batch, hits, hash FROM hits WHERE scan = ?", scan_);
  while (row.executeStep()) {
    if (!state_.done.contains(row.getColumn(1).getInt64())) {
      orphans.push_back(row.getColumn(0).getInt64());
      continue;
    }
    const std::string bytes = row.getColumn(2).getString();
    if (hash_of(bytes) != row.getColumn(3).getString()) damaged("a checksum differs");
    auto hits = PackedHits::of_bytes(bytes);
    if (!hits) damaged("some hits cannot be read");
    found += hits->size();
    take(std::move(*hits));
  }
  if (found != state_.listed) damaged("hits are missing");
  SQLite::Transaction transaction(*database_);
  for (const int64_t orphan : orphans) {
    statement(*database_, "DELETE FROM hits WHERE rowid = ?", orphan).exec();
  }
  transaction.commit();
} catch (const SQLite::Exception& error) {
  explain(error);
}

void Journal::add_hits(uint64_t batch, const PackedHits& hits) {
  if (keeps_nothing()) return;
  pending_hits_.push_back({scan_, static_cast<int64_t>(batch), hits.bytes()});
  pending_bytes_ += pending_hits_.back().bytes.size();
}

void Journal::keep_repeats(const std::string& round, const Repeats& repeats) {
  if (!keeps_nothing()) pending_facts_["round " + round] = json_text(repeats);
}

std::optional<Repeats> Journal::repeats_of(const std::string& round) const {
  return parsed<Repeats>(get("round " + round));
}

bool Journal::settle(const std::string& name, bool choice) {
  if (const auto stored = get("choice " + name)) return Json::parse(*stored).get<bool>();
  if (!keeps_nothing()) pending_facts_["choice " + name] = json_text(choice);
  return choice;
}

Journal::OpenExports Journal::open_exports() const {
  return Json::parse(get("exports").value_or("{}"));
}

void Journal::keep_open_exports(const OpenExports& exports) {
  if (!keeps_nothing()) pending_facts_["exports"] = json_text(exports);
}

void Journal::commit_if_due() {
  const double wait = database_ ? kSecondsBetweenCommits : kSecondsBeforeFolder;
  if (since_commit_.seconds() > wait || pending_bytes_ > kMostPendingBytes) commit();
}

void Journal::commit() {
  try {
    write_pending();
  } catch (const std::exception& error) {
    database_.reset();  // keeps later commits from skipping what this one lost
    is_resumed_ = false;
    if (!give_up_) throw;
    is_stored_ = false;
    give_up_(error.what());
  }
  pending_facts_.clear();
  pending_hits_.clear();
  pending_bytes_ = 0;
  since_commit_.restart();
}

void Journal::write_pending() try {
  if (const auto make_folder = std::exchange(make_folder_, nullptr)) {
    if (const auto folder = make_folder()) create(*folder);
  }
  if (!database_) return;
  for (const UsedPlugin& used : std::exchange(pending_copies_, {})) {
    const fs::path copy = copy_of_plugin(file_.parent_path(), used.plugin, used.is_named_by_path);
    if (!exists(copy)) keep_copy(used.plugin.file, used.hash, copy);
    put("plugin " + used.name,
        json_text(used.hash));  // by itself, as the hits may find the disk full
  }
  SQLite::Transaction transaction(*database_);
  for (const auto& [scan, batch, bytes] : pending_hits_) {
    statement(*database_, "INSERT INTO hits VALUES (?, ?, ?, ?)", scan, batch, bytes,
              hash_of(bytes))
        .exec();
  }
  for (const auto& [key, json] : pending_facts_) put(key, json);
  if (!scan_.empty()) put("scan " + scan_, text_of(state_));
  transaction.commit();
} catch (const SQLite::Exception& error) {
  explain(error);
}

fs::path plugin_copies_in(const fs::path& run_folder) {
  return run_folder / "journal.plugins";
}

std::vector<fs::path> plugin_folders_in(const fs::path& run_folder) {
  std::vector<fs::path> folders = {plugin_copies_in(run_folder)};
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(folders[0] / kScriptCopies, none))
    folders.push_back(entry);
  return folders;
}

fs::path copy_of_library(const fs::path& run_folder, const fs::path& library) {
  const fs::path real = weakly_canonical(absolute(library));
  const fs::path folder = plugin_copies_in(run_folder) / hash_of(real.string());
  // A script may take its name from its folder.
  return (source_of(real).is_script ? folder / name_in(real) : folder) / real.filename();
}

}  // namespace slimelab::host
