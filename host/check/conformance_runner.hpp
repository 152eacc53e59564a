// Puts trials to one plugin, through workers, and judges its answers.
//
// The reference answers a small query. A large one has three other witnesses: the trial's known
// hits, the reference at the query's corners, and the scanner itself on the same query cut into
// uneven pieces, whose seams lie elsewhere.
#pragma once

#include <optional>
#include <string>

#include "check/trial.hpp"
#include "engine/engine.hpp"

namespace slimelab::host::check {

struct Fault {
  enum class Kind { kError, kMissed, kFalse, kTwice, kCount };

  Kind kind;
  std::string cause;
  std::optional<Hit> hit{};  ///< the one that the cause names, with its true score if it is missed
};

struct Finding {
  std::optional<Fault> fault;
  uint64_t hits = 0;
  double seconds = 0;  ///< that its parts took, all together
};

class ConformanceRunner {
 public:
  ConformanceRunner(ScannerConfig config, Resources resources, Engine& engine)
      : config_(std::move(config)), resources_(std::move(resources)), engine_(engine) {}

  const Plugin& plugin() const { return *config_.plugin; }
  const Context& context() const { return engine_.context(); }

  /// Throws Declined, BadOption or ScannerError.
  Plan plan(const Trial& trial);

  /// Throws Declined or BadOption if the plan does.
  Finding examine(const Trial& trial);

  /// The fault, if the scanner takes the trial and fails it.
  std::optional<Fault> fault_in(const Trial& trial);

  /// Gives the next trial new workers, which have seen no other.
  void forget() { scheduler_.reset(); }

 private:
  struct Reported;

  ScannerConfig config_for(const Trial& trial) const;
  void prepare(const Trial& trial, uint64_t parts);
  Reported scan(uint64_t parts, int32_t threshold, bool backwards);
  std::optional<Reported> scan_in_pieces(const Trial& trial);
  Finding run_best_effort(const Trial& trial);
  Finding run_passes(const Trial& trial);

  ScannerConfig config_;
  Resources resources_;
  Engine& engine_;
  std::optional<PartScheduler> scheduler_;
  OptionValues scheduler_options_;
};

}  // namespace slimelab::host::check
