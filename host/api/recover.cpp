#include "api/lab_state.hpp"
#include "api/result.hpp"
#include "draw/chunk_map.hpp"
#include "engine/scan_session.hpp"
#include "experiment/commands.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "experiment/resolve_scanners.hpp"
#include "present/recovery_report.hpp"

namespace slimelab {

using namespace host;

namespace {

/// The chunks to give odds for, around 0,0 unless the settings name a centre.
Region read_view(const Value& given, Reading reading) {
  Value fields = overlay_regions({{.kind = Value::Kind::kMap}}, given)[0];
  if (!fields.find("radius") && !fields.find("radius-blocks"))
    fields.set({Value::Kind::kText, {}, "radius", std::to_string(kUsualOddsRadius)});
  DraftQuestion draft{{PatternGoal{.name = "", .stencils = {{"", {1, 1, {{0, 0, 1}}, 1}}}}}};
  read_region(fields, {}, draft);
  fit_in_world(draft, reading);
  refuse_too_large_a_map(draft.question.region);
  return draft.question.region;
}

[[noreturn]] void fail_as_scanner(const std::string& message) {
  throw ScannerFailed(message, std::make_shared<Result>(std::make_shared<Result::State>()));
}

RecoveryReport search_seeds(const ListedChunks& chunks, int32_t most_mismatches, Rule rule,
                            const Case& method, Engine& engine) {
  engine.set_time_limit(method.resources.time_limit);
  const std::vector<ScannerSpec> specs = resolve_scanners(method, engine.catalog(), true);
  if (specs.size() != 1) throw BadInput("recover takes one scanner, on one device");
  if (specs[0].names_best_effort(engine.catalog()))
    throw BadInput(specs[0].label + " may miss seeds, and recover needs them all");
  NoCheckpoint none;
  ScanSession session(engine, none,
                      {.name = "",
                       .spec = specs[0],
                       .resources = method.resources,
                       .rule = rule,
                       .stop_after = method.stop_after});
  RecoveryReport report;
  report.rule = rule;
  ScannerResult result;
  catch_failure(result, [&] { report.recovery = recover(chunks, most_mismatches, session); });
  if (result.status == Status::kDeclined)
    throw BadInput(specs[0].label + " cannot search for these chunks: " + result.message);
  if (result.status != Status::kOk) fail_as_scanner(specs[0].label + " failed: " + result.message);
  if (const RejectedHits& wrong = session.stats().rejected; wrong.count > 0)
    fail_as_scanner(specs[0].label + " is wrong: " + wrong.first_cause);
  if (report.recovery.was_stopped) report.covered = session.stats().covered.back() / 0x1p48;
  return report;
}

}  // namespace

bool Lab::recover(std::ostream& out, const Settings& settings, const Context& context,
                  PrintStyle style) {
  const Value given = checked_settings(settings, recover_keys());
  if (given.find("chunks") == nullptr)
    throw BadInput(
        "recover needs a list of slime chunks: give --chunks FILE, with x,z on each line");
  Inputs inputs{"recover", "", "", {}, fs::path()};
  std::vector<std::string> notes;
  const ListedChunks chunks = read_chunk_list(given.at("chunks"), {inputs, notes});
  const Controls controls = read_controls(given, inputs);
  const Case method = read_method(given, inputs);
  Region view = read_view(given, {inputs, notes});
  const Value* mismatches = given.find("mismatches");
  const auto most =
      static_cast<int32_t>(mismatches ? mismatches->integer(0, kMostMismatches) : kUsualMismatches);

  RecoveryReport report;
  const Game game = read_game(given, {inputs, notes});
  refuse_if_chunks_tell_nothing(game);
  if (const Value* seed = find_in_group(given, Group::kSeeds); seed != nullptr || game.seed) {
    const Seeds seeds = read_seeds(given, game, {inputs, notes});
    if (seed != nullptr && seeds.size() > 1)
      seed->fail("recover checks one seed; leave it out to search them all");
    report = {.recovery = check_seed(chunks, seeds[0], game.rule),
              .rule = game.rule,
              .checked_seed = seeds[0]};
  } else {
    EnginePool::Lease lease(state_->engines, controls, context);
    report = search_seeds(chunks, most, game.rule, method, lease.engine(controls));
  }
  for (const std::string& line : notes) note(context, line);

  const Recovery& found = report.recovery;
  if (!report.checked_seed) {
    if (!given.find("center") && !given.find("center-block"))
      view = square_around(found.heart(), view.width / 2);
    report.look_around(view, context);
  }
  report.print(out, controls.format, style, context);
  return !found.seeds.empty() && found.fewest() <= most;
}

}  // namespace slimelab
