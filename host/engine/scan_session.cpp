#include "engine/scan_session.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "os/facilities.hpp"
#include "query/pattern.hpp"
#include "query/seeds.hpp"
#include "schedule/progress_meter.hpp"

namespace slimelab::host {

/// One query on one scanner, from the checkpoint's hits to the last part.
class ScanSession::Scan : public ScanListener {
 public:
  Scan(ScanSession& session, const PlannedQuery& planned, const HitSink& sink,
       const std::string& key)
      : session_(session),
        context_(session.engine_.context()),
        checkpoint_(session.checkpoint_),
        planned_(planned),
        sink_(sink),
        key_(key),
        intake_(planned, sink, machine_facilities(), session.own_threads(), session.stats_.rejected,
                session.round_.count_by, [this] { return pulse(); }),
        state_(checkpoint_.begin(key)),
        limit_(session.round_.stop_after - session.seconds_spent_),
        before_(state_.timings),
        free_seconds_(before_.total) {
    session_.intake_ = &intake_;
  }

  Scan(const Scan&) = delete;
  Scan& operator=(const Scan&) = delete;

  ~Scan() override {
    intake_.close();
    session_.intake_ = nullptr;
  }

  const ScanState& state() const { return state_; }
  const GpuState& gpu() const { return gpu_; }
  bool has_too_few_hits() const { return has_too_few_hits_.value_or(false); }
  bool has_passed_over_hits() const { return intake_.has_passed_over_hits(); }

  /// Ends the host's work, and returns the share of the query's parts that the sink has seen.
  double close() {
    intake_.close();
    return state_.done.size() == 0
               ? 0
               : intake_.share_done() * state_.done.size() / planned_.plan.parts;
  }

  /// Going over them again is free of the time limit, up to what they took the first time.
  void take_stored_hits() {
    if (sink_.is_slow && state_.listed > 0) progress_.emplace(context_, "the stored hits", 0, 0, 0);
    checkpoint_.take_stored_hits([this](PackedHits stored) {
      check_interrupt(context_);
      in_intake([&] { intake_.take(std::move(stored)); });
    });
    intake_.take_count(state_.counted);
    free_seconds_ = has_passed_over_hits() ? free_seconds_ : age_.seconds();
    judge_first_parts();
  }

  void run(PartScheduler& scheduler, uint64_t parts, double setup_seconds, const Plugin& plugin,
           double estimate) {
    state_.threads = scheduler.threads();
    state_.hardware = joined(scheduler.hardware(), "; ");
    state_.timings.setup += setup_seconds;
    parts_ = parts;
    const double sampled = 1.0 * parts / planned_.plan.parts;
    watch_.restart();
    progress_.emplace(context_, plugin.title(),
                      session_.is_best_effort() ? 0 : planned_.query.anchors() * sampled,
                      shown_share_ = share(), estimate * sampled, limit_);
    // Without the pace, so that what has been learnt changes no order: some scanners have their
    // best parts first.
    const uint64_t strips = PartQueue::strips_for(
        estimate * sampled / session_.engine_.pace().of(plugin.info), std::isfinite(limit_));
    scheduler.scan({state_.done, parts, session_.is_best_effort() ? 1 : strips}, *this);
  }

  void finish() {
    in_intake([&] { intake_.finish(context_); });
    session_.seconds_spent_ += age_.seconds() - free_seconds_;
    if (is_running()) state_.timings.total = before_.total + watch_.seconds();
    if (has_passed_over_hits())
      state_.timings.total = std::max(state_.timings.total, age_.seconds());
    look_for_new_best();
    show_share();
    progress_.reset();
  }

  void hits(uint64_t batch, PackedHits hits) override {
    checkpoint_.add_hits(batch, hits);
    in_intake([&] { intake_.take(std::move(hits)); });
  }

  void finished(const BatchResult& result) override {
    intake_.take_count(result.counted);
    gpu_.add(result.gpu);
    state_.done.add(result.batch);
    state_.listed += result.listed;
    state_.counted += result.counted;
    Timings& timings = state_.timings;
    timings.wall = before_.wall + result.wall;
    timings.device = before_.device + result.device;
    timings.busy += result.busy;
    timings.cpu += result.cpu;
    timings.total = before_.total + watch_.seconds();
    for (const auto& [name, figure] : result.figures) merge(timings.figures, name, figure);
    judge_first_parts();
  }

  int32_t tick() override {
    if (is_running()) checkpoint_.commit_if_due();
    show_share();
    if (is_running()) look_for_new_best();
    return sink_.threshold ? sink_.threshold() : INT32_MIN;
  }

  double seconds_left() const override { return has_too_few_hits() ? 0 : time_left(); }

 private:
  /// What the host may spend past the time limit, on the hits of the parts that were under way.
  static constexpr double kGraceSeconds = 0.2;

  bool is_running() const { return parts_ > 0; }
  double time_left() const { return limit_ + free_seconds_ - age_.seconds(); }

  /// Once, after a twentieth of the time. A resumed search must go the way that it went.
  void judge_first_parts() {
    constexpr double kLongestTrial = 2;  // seconds
    if (sink_.wanted_at_once == 0 || has_too_few_hits_ || state_.done.size() == 0) return;
    const bool has_enough = state_.listed >= sink_.wanted_at_once;
    const bool is_due =
        state_.timings.total >= std::min(session_.round_.stop_after / 20, kLongestTrial) ||
        state_.done.size() == planned_.plan.parts;
    if (has_enough || is_due || checkpoint_.is_settled("too few " + key_))
      has_too_few_hits_ = checkpoint_.settle("too few " + key_, !has_enough);
  }

  void in_intake(auto work) {
    held_up_.restart();
    work();
    overtime_ += overtime_of_this_call();
  }

  double overtime_of_this_call() const { return std::clamp(-time_left(), 0.0, held_up_.seconds()); }

  bool pulse() {
    check_interrupt(context_);
    tick();
    return overtime_ + overtime_of_this_call() > kGraceSeconds;
  }

  double share() const {
    if (!is_running()) return intake_.share_done(state_.listed);
    const double done = intake_.share_done() * state_.done.size() / parts_;
    return session_.is_best_effort() ? std::clamp(watch_.seconds() / limit_, done, 1.0) : done;
  }

  /// A block of new hits lowers the share, but a bar should not go back.
  void show_share() {
    if (progress_) progress_->update(shown_share_ = std::max(shown_share_, share()));
  }

  void look_for_new_best() {
    if (!sink_.best || (!session_.is_best_effort() && std::isinf(session_.round_.stop_after)))
      return;
    std::vector<NewBest>& bests = session_.stats_.bests;
    const std::optional<Row> best = sink_.best();
    if (!best || (!bests.empty() && bests.back().score == best->score)) return;
    const double seconds = is_running() ? before_.total + watch_.seconds() : state_.timings.total;
    bests.push_back({session_.stats_.timings.total + seconds, best->score});
    if (!session_.is_best_effort()) return;
    note(context_,
         one_line(fmt::format("New best of {} after {}: {}, in seed {} at block {},{}.",
                              session_.round_.spec.label, duration_text(bests.back().seconds),
                              best->score, best->seed, best->block_x(), best->block_z())));
  }

  ScanSession& session_;
  const Context& context_;
  Checkpoint& checkpoint_;
  const PlannedQuery& planned_;
  const HitSink& sink_;
  std::string key_;
  std::optional<bool> has_too_few_hits_;
  HitIntake intake_;
  ScanState& state_;
  double limit_;  ///< seconds
  Timings before_;
  double free_seconds_;  ///< of its age, which the limit does not count
  double overtime_ = 0, shown_share_ = 0;
  uint64_t parts_ = 0;
  GpuState gpu_;
  Stopwatch age_, watch_, held_up_;  ///< since it was made, since run(), and in the intake
  std::optional<ProgressMeter> progress_;
};

void ScanSession::expect(const Query& query) {
  expected_device_ = plan(query).config.plugin->info.device;
}

ScanPlan ScanSession::plan(const Query& query, const ScannerSelector::IsBegun& is_begun) {
  ScanPlan chosen = selector(capacity()).pick(under_rule(query), is_begun);
  if (!chosen.why_not_gpu.empty())
    engine_.note_once(warning("the GPU is passed over: " + chosen.why_not_gpu));
  return chosen;
}

// A search chooses its queries by their costs. A resumed one must choose as it did, whatever pace
// has been learnt since.
double ScanSession::cost(const Query& query) {
  Capacity unpaced = capacity();
  unpaced.pace = Pace();
  try {
    return selector(unpaced).cost(under_rule(query));
  } catch (const Declined&) {
    return INFINITY;
  }
}

UsedPlugin ScanSession::use_of(const Plugin& plugin) const {
  const bool by_path = round_.spec.plugin != nullptr;
  return {plugin, by_path,
          by_path ? fmt::format("{} ({})", plugin.file.filename().string(), round_.spec.label)
                  : fmt::format("{}-{}", plugin.info.name, plugin.info.device),
          engine_.catalog().hash(plugin)};
}

/// Another build may cut a query into other parts, so it never takes up the first build's scans.
/// Every upgrade changes the built-in plugins. If the old ones are gone, the new ones scan again
/// under other keys.
void ScanSession::pin(const Plugin& plugin) {
  const UsedPlugin used = use_of(plugin);
  if (!has_changed(plugin)) return checkpoint_.pin(used);
  const std::string change = fmt::format(
      "the plugin {} has changed since the run was started, so its parts may be others now",
      used.name);
  if (checkpoint_.has_copy_of(used)) {
    throw BadInput(
        change, "add " + key_ref("trust", "true") + " to load the old build from the run folder");
  }
  if (!plugin.is_built_in) throw BadInput(change, "put the old build back or start again");
  engine_.note_once(
      warning(change +
              ". Its scans start again. If you still have the old build, stop and resume "
              "with its folder as " +
              key_ref("plugin-dir") + '.'));
}

// Journals hold this key, so the text that is hashed must never change for an existing query.
std::string ScanSession::key_of(const ScannerConfig& config, const Query& query) {
  const Region& region = query.region;
  std::string text = fmt::format("{}|{}-{}|{} {} {} {} {}", round_.name, config.plugin->info.name,
                                 config.plugin->info.device, region.x0, region.z0, region.width,
                                 region.height, query.count_only);
  if (!is_same(query.seeds, keyed_seeds_)) seeds_key_ = seeds_key(keyed_seeds_ = query.seeds);
  text += seeds_key_;
  for (const Stencil& stencil : query.stencils) text += stencil_key(stencil);
  if (has_changed(*config.plugin)) text += "|build " + engine_.catalog().hash(*config.plugin);
  return hash_of(text);
}

void ScanSession::scan(const Query& query, const HitSink& sink) {
  ScannerSelector::IsBegun is_begun = [&](const ScanPlan& plan) {
    return checkpoint_.parts_done(key_of(plan.config, plan.queries[0].query) + " 1").has_value();
  };
  if (!checkpoint_.is_resumed()) is_begun = nullptr;
  ScanPlan chosen = plan(query, is_begun);
  pin(*chosen.config.plugin);
  stats_.covered.push_back(0);
  may_have_repeats_ = may_have_repeats_ || sink.keeps_all;
  for (size_t next = 0; next < chosen.queries.size();) {
    try {
      scan_planned(chosen, chosen.queries[next], sink);
      ++next;
    } catch (const SetUpFailed& failure) {
      chosen = plan_on_cpu(query, chosen.queries[next].first_stencil, failure, is_begun);
      pin(*chosen.config.plugin);
      next = 0;
    } catch (const ScannerError& error) {
      const Plugin& plugin = *chosen.config.plugin;
      if (round_.spec.device != kAuto || plugin.info.kind().stands_in_for == nullptr ||
          round_.spec.plugins(engine_.catalog(), kCpu).empty())
        throw;
      engine_.give_up_gpu();
      note(engine_.context(),
           warning(fmt::format("the GPU failed ({}), so the search goes on with the CPU.",
                               error.what())));
      stats_.covered.clear();
      throw DeviceLost();
    }
  }
  stats_.anchors += query.anchors();
}

bool ScanSession::turn_exact() {
  if (!round_.stop_after_if_exact) return false;
  round_.stop_after = *round_.stop_after_if_exact;
  round_.spec.is_best_effort = false;
  stats_.covered.clear();
  note(engine_.context(), "The hunt has tried all that it knows, so the search goes on exactly.");
  return true;
}

void ScanSession::finish(const Answer& answer) {
  if (may_have_repeats_)
    reject_repeats(answer.rows(), *answer.facilities().tasks(own_threads()), stats_.rejected,
                   engine_.context());
}

/// The plan for the stencils that a GPU has left undone. Throws the GPU's error if there is none.
ScanPlan ScanSession::plan_on_cpu(Query query, uint32_t first_stencil, const SetUpFailed& failure,
                                  const ScannerSelector::IsBegun& is_begun) try {
  engine_.give_up_gpu();
  query.stencils.erase(query.stencils.begin(), query.stencils.begin() + first_stencil);
  ScanPlan rest = plan(query, is_begun);
  for (PlannedQuery& planned : rest.queries) planned.first_stencil += first_stencil;
  engine_.note_once(warning(fmt::format(
      "the GPU failed in set-up ({}), so the search goes on with the CPU.", failure.what())));
  return rest;
} catch (const Declined&) {
  throw ScannerError(failure.what());
} catch (const Unavailable&) {
  throw ScannerError(failure.what());
}

/// Workers that are ready for the query. Throws SetUpFailed if `auto` should try the CPU.
PartScheduler& ScanSession::set_up(const ScannerConfig& config, const PlannedQuery& planned,
                                   uint64_t parts) {
  const std::string& device = config.plugin->info.device;
  const bool on_gpu = is_accelerator(device);
  const auto try_again = [&](const std::exception& error) {
    // Workers that wait may hold the memory that it lacks.
    if (on_gpu && engine_.workers().count_on(device) > 0)
      return engine_.workers().end_workers_on(device);
    if (on_gpu && round_.spec.device == kAuto) throw SetUpFailed(error.what());
    throw;
  };
  while (true) {
    try {
      return engine_.prepared_workers(config, round_.resources,
                                      {planned.query, parts, planned.count_by, round_.first_core},
                                      planned.plan.parts);
    } catch (const ScannerError& error) {
      try_again(error);
    } catch (const Declined& reason) {
      try_again(reason);
    }
  }
}

void ScanSession::scan_planned(const ScanPlan& chosen, const PlannedQuery& planned,
                               const HitSink& sink) {
  const ScannerConfig& config = chosen.config;
  // A search may ask one query twice, and raise its threshold differently each time.
  std::string key = key_of(config, planned.query);
  key += fmt::format(" {}", ++times_scanned_[key]);
  const uint64_t parts =
      std::min(planned.plan.parts, round_.sample != 0 ? round_.sample : UINT64_MAX);
  const uint64_t done = checkpoint_.parts_done(key).value_or(0);
  stats_.has_stored_parts = stats_.has_stored_parts || done > 0;
  stats_.resumed = stats_.resumed || (done > 0 && done < parts);

  // The sink gets no stored hit before set-up has succeeded, so another plugin can still take over.
  const Stopwatch watch;
  const bool has_time = seconds_spent_ < round_.stop_after;
  PartScheduler* scheduler = done < parts && has_time ? &set_up(config, planned, parts) : nullptr;
  const double setup_seconds = watch.seconds();
  std::optional<Scan> scan;
  const auto count_covered = [&] {
    if (scan)
      stats_.covered.back() +=
          planned.query.anchors() * planned.query.stencils.size() * scan->close();
  };
  try {
    scan.emplace(*this, planned, sink, key).take_stored_hits();
    if (scheduler != nullptr && !scan->has_passed_over_hits() && !scan->has_too_few_hits())
      scan->run(*scheduler, parts, setup_seconds, *config.plugin,
                chosen.seconds / chosen.queries.size());
    scan->finish();
  } catch (...) {
    count_covered();
    scan.reset();
    if (scheduler != nullptr) engine_.workers().dismiss(*scheduler);
    throw;
  }
  count_covered();
  if (scan->state().threads != 0 || parts == 0) account(config, scan->state());
  gpu_.add(scan->gpu());
  if (scan->gpu().readings != 0)
    stats_.gpu = record_of(gpu_, engine_.workers().count_on(config.plugin->info.device));
  const Timings& timings = scan->state().timings;
  const uint64_t parts_run = scan->state().done.size();
  // A thread's own time is free of the machine's load.
  if (done == 0 && scheduler != nullptr && !is_best_effort()) {
    engine_.learn_pace(*config.plugin,
                       chosen.card_slowness * planned.plan.seconds * parts_run / planned.plan.parts,
                       config.plugin->info.kind().is_accelerator ? timings.busy : timings.cpu);
  }
  if (scan->has_too_few_hits()) throw TooFewHits();
  stats_.parts += planned.plan.parts;
  stats_.parts_run += parts_run;
  if (parts_run < parts || scan->has_passed_over_hits()) throw OutOfTime();
}

void ScanSession::account(const ScannerConfig& config, const ScanState& state) {
  stats_.timings.add(state.timings);

  // The last one used comes last, and that is the one that did most of the work.
  const PluginInfo& info = config.plugin->info;
  std::erase_if(stats_.plugins, [&](const PluginRecord& used) {
    return used.name == info.name && used.device == info.device;
  });
  stats_.plugins.push_back({info.name, info.device, info.version, config.plugin->file.filename(),
                            engine_.catalog().hash(*config.plugin), info.build, config.options,
                            state.hardware, state.threads});
}

}  // namespace slimelab::host
