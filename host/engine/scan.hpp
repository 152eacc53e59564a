// One query on one scanner, from the checkpoint's hits to the last part.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "engine/scan_session.hpp"
#include "os/facilities.hpp"
#include "schedule/progress_meter.hpp"

namespace slimelab::host {

class ScanSession::Scan : public ScanListener {
 public:
  Scan(ScanSession& session, const Plugin& plugin, const PlannedQuery& planned, const HitSink& sink,
       const std::string& key)
      : session_(session),
        context_(session.engine_.context()),
        checkpoint_(session.checkpoint_),
        plugin_(plugin),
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

  void run(PartScheduler& scheduler, uint64_t parts, double setup_seconds, double estimate) {
    state_.threads = scheduler.threads();
    state_.hardware = joined(scheduler.hardware(), "; ");
    state_.timings.setup += setup_seconds;
    parts_ = parts;
    const double sampled = 1.0 * parts / planned_.plan.parts;
    watch_.restart();
    progress_.emplace(context_, plugin_.title(),
                      session_.is_best_effort() ? 0 : planned_.query.anchors() * sampled,
                      shown_share_ = share(), estimate * sampled, limit_);
    // Without the pace, so that what has been learnt changes no order: some scanners have their
    // best parts first.
    const uint64_t strips = PartQueue::strips_for(
        estimate * sampled / session_.engine_.pace().of(plugin_.info), std::isfinite(limit_));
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
    const std::string& label = session_.round_.spec.label;
    note(context_, one_line(fmt::format("New best of {} after {}: {}, in seed {} at block {},{}.",
                                        label == kAuto ? plugin_.info.name : label,
                                        duration_text(bests.back().seconds), best->score,
                                        best->seed, best->block_x(), best->block_z())));
  }

  ScanSession& session_;
  const Context& context_;
  Checkpoint& checkpoint_;
  const Plugin& plugin_;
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

}  // namespace slimelab::host
