#include "engine/engine.hpp"

#include <cmath>
#include <fstream>
#include <numeric>

#include "base/numbers.hpp"
#include "os/system.hpp"
#include "workers/cluster.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

/// Machines may share a home folder, so the file starts with its processor's name.
fs::path pace_file() {
  return cache_folder().empty() ? "" : cache_folder() / "slimelab/pace.txt";
}

Pace stored_pace() try {
  const std::string text = read_file(pace_file(), kMebibyte);
  return Pace(text.starts_with(cpu_name() + '\n') ? text : "");
} catch (const BadInput&) {
  return Pace();
}

std::vector<uint32_t> gpus_to_use(const Resources& resources, uint32_t present) {
  std::vector<uint32_t> gpus = resources.gpus;
  if (resources.all_gpus || gpus.empty()) {
    gpus.resize(resources.all_gpus ? present : 1);
    std::iota(gpus.begin(), gpus.end(), 0);
  }
  if (gpus.back() >= present) {
    refuse("there is no GPU {}: this machine has {}, counted from 0", gpus.back(),
           counted(present, "GPU"));
  }
  return gpus;
}

}  // namespace

Engine::Engine(std::vector<fs::path> plugin_files, bool in_process, Cluster* cluster)
    : in_process_(in_process),
      cluster_(cluster),
      inspector_(in_process, context_),
      catalog_(std::move(plugin_files), inspector_, built_in_folder()),
      pace_(stored_pace()),
      learnt_pace_(pace_) {}

bool Engine::can_serve(const std::vector<fs::path>& plugin_files, bool in_process) const {
  return in_process == in_process_ && catalog_.is_current(plugin_files);
}

void Engine::serve(Context context) {
  context_ = std::move(context);
  inspector_.set_time_limit(kDefaultTimeLimit);
  inspector_.drop_dead_workers();
  workers_.tidy();
  catalog_.prefer_none();
  noted_.clear();
  pace_ = learnt_pace_;
  has_given_up_gpu_ = false;
}

void Engine::note_once(const Message& message) {
  if (noted_.insert(message.text()).second) note(context_, message);
}

uint32_t Engine::own_threads(const Resources& resources) const {
  if (resources.threads != 0) return resources.threads;
  return cluster_ != nullptr ? cluster_->own_cores() : usable_cores();
}

Capacity Engine::capacity(const Resources& resources) const {
  const double ranks = cluster_ != nullptr ? cluster_->ranks().count : 1;
  const uint32_t threads = std::min(own_threads(resources), usable_cores());
  const bool has_choice = cluster_ == nullptr && (resources.all_gpus || !resources.gpus.empty());
  return {.ranks = ranks,
          .cores = ranks * threads,

          .gpus = !has_choice          ? std::vector{0U}
                  : resources.all_gpus ? std::vector<uint32_t>()
                                       : resources.gpus,
          .pace = pace_,
          .started = workers_.devices(),
          .has_given_up_gpu = has_given_up_gpu_};
}

// A file that is torn or cannot be written costs only the correction.
void Engine::learn_pace(const Plugin& plugin, double planned, double real) {
  if (!plugin.is_built_in || cluster_ != nullptr || !learnt_pace_.learn(plugin.info, planned, real))
    return;
  std::error_code ignored;
  create_directories(pace_file().parent_path(), ignored);
  std::ofstream(pace_file()) << cpu_name() << '\n' << learnt_pace_.text();
}

PartScheduler Engine::start_workers(const ScannerConfig& config, const Resources& resources) {
  const Plugin& plugin = *config.plugin;
  const bool on_gpu = plugin.info.kind().is_accelerator;
  // A part that is planned for a GPU takes minutes in software.
  const double time_limit =
      resources.time_limit * (is_software(catalog_.devices(plugin)) ? 100 : 1);
  const Assignment assignment{.library = plugin.file,
                              .name = plugin.info.name,
                              .device = plugin.info.device,
                              .hash = catalog_.hash(plugin),
                              .is_listed = plugin.is_listed,
                              .options = config.options,
                              .threads = on_gpu ? 1 : resources.threads,
                              .time_limit = time_limit};
  std::vector<std::unique_ptr<Worker>> workers;
  Assignment own = assignment;
  if (!on_gpu) own.threads = own_threads(resources);
  const uint32_t processes = source_of(plugin.file).is_script ? std::exchange(own.threads, 1) : 1;
  const uint32_t present = catalog_.devices(plugin).count;
  for (const uint32_t gpu : gpus_to_use(on_gpu && !cluster_ ? resources : Resources{}, present)) {
    own.gpu = gpu;
    for (uint32_t process = 0; process < processes; ++process)
      workers.emplace_back(start_worker(plugin.file, in_process_))->send(own);
  }
  for (int rank = 1; cluster_ != nullptr && rank < cluster_->ranks().count; ++rank) {
    workers.emplace_back(cluster_->start_worker(rank))->send(assignment);
  }
  return {std::move(workers), plugin.file.filename(), in_process_ ? INFINITY : time_limit,
          context_};
}

PartScheduler& Engine::prepared_workers(const ScannerConfig& config, const Resources& resources,
                                        Prepare asked, uint64_t parts) {
  if (cluster_ != nullptr || config.plugin->info.device != kCpu) asked.first_core.reset();
  PartScheduler* kept = workers_.find(config, resources);
  PartScheduler& scheduler =
      kept != nullptr ? *kept : workers_.add(config, resources, start_workers(config, resources));
  try {
    if (scheduler.hash() != catalog_.hash(*config.plugin))
      throw ScannerError("its library was replaced during the run");
    scheduler.prepare(std::move(asked), parts);
  } catch (...) {
    workers_.dismiss(scheduler);
    throw;
  }
  return scheduler;
}

}  // namespace slimelab::host
