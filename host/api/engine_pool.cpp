#include "api/engine_pool.hpp"

#include "workers/plugin_sources.hpp"

namespace slimelab::host {

EnginePool::Lease::Lease(EnginePool& pool, const Controls& controls, const Context& context)
    : pool_(pool), context_(context) {
  if (controls.mpi) {
    const std::scoped_lock lock(pool.mutex_);
    if (!pool.transport_) pool.transport_ = start_mpi();
    cluster_.emplace(*pool.transport_);
  }
  if (!has_served()) return;
  // Rank 0 decides when to stop. The question only tells the caller that work has begun.
  if (context.stop_requested) context.stop_requested();
  std::optional<Engine> own;
  cluster_->relay([&](Assignment& assignment) {
    if (!own) own.emplace(plugin_files(controls.plugin_dirs), false);
    if (!assignment.is_listed) return;
    own->catalog().prefer({assignment.hash});
    const Plugin* plugin = own->catalog().find(assignment.name, assignment.device);
    if (plugin != nullptr) assignment.library = plugin->file;
  });
}

EnginePool::Lease::~Lease() {
  if (cluster_ || !engine_) return;  // workers on other ranks end with this call
  engine_->serve({});
  const std::scoped_lock lock(pool_.mutex_);
  pool_.idle_.push_back(std::move(engine_));
}

Engine& EnginePool::Lease::engine(const Controls& controls) {
  const std::vector<fs::path> files = plugin_files(controls.plugin_dirs);
  engine_ = cluster_ ? std::make_unique<Engine>(files, controls.in_process, &*cluster_)
                     : pool_.take(files, controls.in_process);
  engine_->serve(context_);
  return *engine_;
}

/// Idle engines that cannot serve are ended, so that workers with old plugins do not pile up.
std::unique_ptr<Engine> EnginePool::take(const std::vector<fs::path>& plugin_files,
                                         bool in_process) {
  const std::scoped_lock lock(mutex_);
  while (!idle_.empty()) {
    std::unique_ptr<Engine> engine = std::move(idle_.back());
    idle_.pop_back();
    if (engine->can_serve(plugin_files, in_process)) return engine;
  }
  return std::make_unique<Engine>(plugin_files, in_process);
}

}  // namespace slimelab::host
