#include "api/lab_state.hpp"
#include "api/search.hpp"
#include "engine/scan_session.hpp"
#include "experiment/commands.hpp"
#include "experiment/readers.hpp"
#include "experiment/resolve_scanners.hpp"
#include "present/recovery_report.hpp"

namespace slimelab {

using namespace host;

namespace {

[[noreturn]] void fail_as_scanner(const std::string& message) {
  throw ScannerFailed(message, std::make_shared<Result>(std::make_shared<Result::State>()));
}

RecoveryReport search_seeds(const RecoveryRequest& request, const Case& method, Engine& engine) {
  engine.set_time_limit(method.resources.time_limit);
  const std::vector<ScannerSpec> specs = resolve_scanners(method, engine.catalog(), true);
  if (specs.size() != 1) throw BadInput("recover takes one scanner, on one device");
  if (specs[0].names_best_effort(engine.catalog()))
    throw BadInput(specs[0].label + " may miss seeds, and recover needs them all");
  Checkpoint none;
  ScanSession session(engine, none,
                      {.name = "",
                       .spec = specs[0],
                       .resources = method.resources,
                       .rule = request.rule,
                       .stop_after = method.stop_after});
  RecoveryReport report{request, {}};
  ScannerResult result;
  catch_failure(
      result, [&] { report.recovery = recover(request.chunks, request.most_mismatches, session); });
  if (result.status == Status::kDeclined)
    throw BadInput(specs[0].label + " cannot search for these chunks: " + result.message);
  if (result.status != Status::kOk)
    fail_as_scanner(specs[0].label + " failed: " + spelt(result.message, engine.context()));
  if (const RejectedHits& wrong = session.stats().rejected; wrong.count > 0)
    fail_as_scanner(specs[0].label + " is wrong: " + wrong.first_cause);
  if (report.recovery.was_stopped) report.covered = session.stats().covered.back() / 0x1p48;
  return report;
}

RecoveryReport recovery_of(EnginePool& engines, const Value& given, const Context& context) {
  Inputs inputs{"recover", "", "", {}, fs::path()};
  Notes notes;
  const Controls controls = read_controls(given, inputs);
  const Case method = read_method(given, inputs);
  const RecoveryRequest request = read_recovery(given, {inputs, notes});
  note(context, notes);
  if (request.seed) return {request, check_seed(request.chunks, *request.seed, request.rule)};
  RecoveryReport report =
      search_seeds(request, method, EnginePool::Lease(engines, controls, context).engine(controls));
  report.look_around(context);
  return report;
}

}  // namespace

Recovered Lab::recover(const Settings& settings, const Context& context) {
  return recovery_of(state_->engines, checked_settings("recover", settings), context).values();
}

bool Lab::recover(std::ostream& out, const Settings& settings, const Context& context,
                  PrintStyle style) {
  const Value given = checked_settings("recover", settings);
  const RecoveryReport report = recovery_of(state_->engines, given, context);
  report.print(out, read_controls(given, {}).format, style, context);
  return report.fits();
}

}  // namespace slimelab
