// The engines of a Lab: one for each call that runs at the same time.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "engine/engine.hpp"
#include "experiment/experiment.hpp"
#include "workers/cluster.hpp"

namespace slimelab::host {

class EnginePool {
 public:
  /// An engine for the length of one call.
  class Lease {
   public:
    /// Under MPI, every rank but the first serves the first here, until that one's lease ends.
    Lease(EnginePool& pool, const Controls& controls, const Context& context);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    /// Whether this process was such a rank, and so has nothing more to do.
    bool has_served() const { return cluster_ && cluster_->ranks().own != 0; }

    /// The engine for the plugin folders that `controls` names. Call it once.
    Engine& engine(const Controls& controls);

   private:
    EnginePool& pool_;
    const Context& context_;
    std::optional<Cluster> cluster_;
    std::unique_ptr<Engine> engine_;
  };

  void end_idle() {
    const std::scoped_lock lock(mutex_);
    idle_.clear();
  }

 private:
  std::unique_ptr<Engine> take(const std::vector<fs::path>& plugin_files, bool in_process);

  std::mutex mutex_;
  std::unique_ptr<Transport> transport_;
  std::vector<std::unique_ptr<Engine>> idle_;  ///< the last one used comes last
};

}  // namespace slimelab::host
