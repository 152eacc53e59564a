#include "engine/scan_session.hpp"

#include "engine/scan.hpp"
#include "query/pattern.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {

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
    scan.emplace(*this, *config.plugin, planned, sink, key).take_stored_hits();
    if (scheduler != nullptr && !scan->has_passed_over_hits() && !scan->has_too_few_hits())
      scan->run(*scheduler, parts, setup_seconds, chosen.seconds / chosen.queries.size());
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
