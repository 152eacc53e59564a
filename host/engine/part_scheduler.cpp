#include "engine/part_scheduler.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

/// One batch runs on a lane while the next waits, so that no lane waits for the host.
constexpr uint32_t kBatchesPerLane = 2;

std::vector<uint32_t> gpus_to_use(const Resources& resources, uint32_t present) {
  std::vector<uint32_t> gpus = resources.gpus;
  if (resources.all_gpus || gpus.empty()) {
    gpus.resize(resources.all_gpus ? present : 1);
    std::iota(gpus.begin(), gpus.end(), 0);
  }
  if (gpus.back() >= present) {
    throw BadInput(fmt::format("there is no GPU {}: this machine has {}, counted from 0",
                               gpus.back(), counted(present, "GPU")));
  }
  return gpus;
}

}  // namespace

PartScheduler::PartScheduler(const ScannerConfig& config, const Resources& resources,
                             Catalog& catalog, Cluster* cluster)
    : time_limit_(catalog.in_process() ? INFINITY : resources.time_limit) {
  const Plugin& plugin = *config.plugin;
  const bool on_gpu = plugin.info.device == "cuda";
  Json open = {{"do", "open"},
               {"library", plugin.file.string()},
               {"name", plugin.info.name},
               {"device", plugin.info.device},
               {"is_listed", plugin.is_listed},
               {"options", config.options},
               {"threads", on_gpu ? 1 : resources.threads},
               {"gpu", 0},
               {"limit", resources.time_limit}};
  const auto add_member = [&](std::unique_ptr<WorkerConnection> link) {
    link->send(pack(open));
    members_.push_back({std::move(link)});
  };

  for (int rank = 1; cluster != nullptr && rank < cluster->ranks().count; ++rank) {
    add_member(cluster->start_worker(rank));
  }
  if (open["threads"] == 0) open["threads"] = cluster ? cluster->own_cores() : usable_cores();
  const uint32_t present = catalog.devices(plugin).count;
  for (const uint32_t gpu : gpus_to_use(on_gpu && !cluster ? resources : Resources{}, present)) {
    open["gpu"] = gpu;
    add_member(start_worker(catalog.in_process()));
  }

  std::reverse(members_.begin(), members_.end());  // this machine first
  for (const Member& member : members_) {
    const Json opened = member.link->await(time_limit_);
    if (hash_.empty()) {
      hash_ = opened.at("hash");
      hardware_ = opened.at("hardware");
    }
    if (opened.at("hash") == hash_) continue;
    throw BadInput(
        fmt::format("{}{} is a different build from the one on rank 0 (hash {}, not {}); "
                    "give every rank the same plugins",
                    plugin.file.filename().string(), member.link->where(),
                    opened.at("hash").get<std::string>(), hash_));
  }
}

uint32_t PartScheduler::prepare(const Query& query, uint64_t parts, uint64_t sample) {
  const std::string request = pack({{"do", "prepare"}, {"query", query}, {"sample", sample}});
  for (const Member& member : members_) member.link->send(request);
  threshold_ = query.stencil().threshold;
  highest_score_ = query.stencil().highest_score();
  lanes_ = 0;
  for (Member& member : members_) {
    // A worker's threads set up one after another.
    const Json ready = member.link->await(time_limit_ * std::max(1.0, usable_cores() / 4.0));
    if (ready.at("parts") != parts) {
      throw ScannerError(fmt::format("it split one query into {} parts and then into {}{}", parts,
                                     ready.at("parts").get<uint64_t>(), member.link->where()));
    }
    member.lanes = ready.at("lanes");
    member.batch_size = 1;
    lanes_ += member.lanes;
  }
  return lanes_;
}

void PartScheduler::scan(PartSet todo, ScanListener& listener) {
  uint64_t unassigned = boost::icl::length(todo);
  uint64_t unfinished = unassigned;
  double wall = 0;
  double device = 0;
  std::vector<WorkerConnection*> links;
  for (const Member& member : members_) links.push_back(member.link.get());

  while (unfinished > 0) {
    if (const int32_t wanted = std::min(listener.tick(), highest_score_); wanted > threshold_) {
      threshold_ = wanted;
      for (WorkerConnection* link : links)
        link->send(pack({{"do", "raise"}, {"threshold", threshold_}}));
    }
    hand_out(todo, unassigned);

    bool heard = false;
    for (Member& member : members_) {
      const std::optional<Json> message = member.link->receive();
      if (!message) continue;
      heard = true;
      if (message->contains("hits")) {
        listener.hits(message->at("first"), from_binary<Hit>(message->at("hits")));
        continue;
      }
      BatchResult report = *message;
      finish_batch(member, report);
      unfinished -= report.batch.count;
      report.wall = wall = std::max(wall, report.wall);
      report.device = device = std::max(device, report.device);
      listener.finished(report);
    }
    if (!heard) wait_for_any(links);
  }
}

void PartScheduler::hand_out(PartSet& todo, uint64_t& unassigned) {
  for (uint32_t depth = 1; depth <= kBatchesPerLane; ++depth) {
    for (Member& member : members_) {
      while (unassigned > 0 && member.batches < depth * member.lanes) {
        // Batches shrink towards the end, so that all lanes finish together.
        const uint64_t fair_share = unassigned / (4 * lanes_) + 1;
        const Batch batch{todo.begin()->lower(), std::min({member.batch_size, fair_share,
                                                           boost::icl::length(*todo.begin())})};
        member.link->send(pack({{"do", "run"}, {"first", batch.first}, {"count", batch.count}}));
        todo -= parts_of(batch);
        unassigned -= batch.count;
        ++member.batches;
      }
    }
  }
}

/// Sizes the member's next batches so that the host gets about a thousand reports a second at most.
void PartScheduler::finish_batch(Member& member, const BatchResult& report) const {
  --member.batches;
  const double wanted_seconds = std::clamp(lanes_ * 1e-3, 0.02, 2.0);
  const double growth = std::min(wanted_seconds / std::max(report.seconds, 1e-9), 4.0);
  member.batch_size = static_cast<uint64_t>(std::clamp(growth * report.batch.count, 1.0, 1e15));
}

}  // namespace slimelab::host
