#include "workers/cluster.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sched.h>

#include <csignal>
#include <cstring>
#include <thread>

namespace slimelab::host {
namespace {

// A letter is a frame followed by the number of its link. An empty frame closes the link.
constexpr uint32_t kFarewell = 0;
constexpr size_t kMostInFlight = 8;

uint32_t remove_link_number(std::string& bytes) {
  uint32_t link = 0;
  std::memcpy(&link, &bytes[bytes.size() - sizeof link], sizeof link);
  bytes.resize(bytes.size() - sizeof link);
  return link;
}

Transport* load_transport() {
  const fs::path file = program_root() / "lib/libslimelab-mpi.so";
  if (!exists(file))
    throw BadInput("--mpi needs a build with MPI; install Open MPI and build again");
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);  // MPI's own plugins need GLOBAL
  if (module == nullptr) throw BadInput(fmt::format("--mpi needs MPI: {}", dlerror()));
  return reinterpret_cast<decltype(&slimelab_mpi_transport)>(
      dlsym(module, "slimelab_mpi_transport"))();
}

}  // namespace

uint32_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return std::thread::hardware_concurrency();
  return CPU_COUNT(&cores);
}

class Cluster::RemoteLink : public WorkerConnection {
 public:
  RemoteLink(Cluster& cluster, int rank)
      : cluster_(cluster), rank_(rank), id_(++cluster.last_link_), inbox_(cluster.inboxes_[id_]) {}

  ~RemoteLink() override {
    cluster_.post(rank_, id_, "");
    cluster_.inboxes_.erase(id_);
  }

  void send(const std::string& frame) override { cluster_.post(rank_, id_, frame); }
  int fd() const override { return -1; }
  std::string where() const override { return fmt::format(" on rank {}", rank_); }

  std::optional<std::string> take() override {
    // Fetching one letter a call keeps the inboxes short, so a slow host holds the ranks back.
    if (auto letter = inbox_.empty() ? cluster_.transport_->receive() : std::nullopt) {
      const auto inbox = cluster_.inboxes_.find(remove_link_number(letter->bytes));
      if (inbox != cluster_.inboxes_.end()) inbox->second.push_back(std::move(letter->bytes));
    }
    if (inbox_.empty()) return std::nullopt;
    std::string frame = std::move(inbox_.front());
    inbox_.pop_front();
    return frame;
  }

 private:
  Cluster& cluster_;
  int rank_;
  uint32_t id_;
  std::deque<std::string>& inbox_;
};

Cluster::Cluster() : transport_(load_transport()), ranks_(transport_->ranks()) {}

Cluster::~Cluster() {
  if (ranks_.own != 0) return;
  for (int rank = 1; rank < ranks_.count; ++rank) post(rank, kFarewell, "");
  // A rank that the same signal has killed never answers. mpirun then ends the job.
  for (int remaining = ranks_.count - 1; remaining > 0;) {
    auto letter = transport_->receive();
    if (!letter) wait_for_any({}, true);
    if (letter && remove_link_number(letter->bytes) == kFarewell) --remaining;
  }
}

uint32_t Cluster::own_cores() const {
  const uint32_t share = std::thread::hardware_concurrency() / ranks_.count_on_machine;
  return std::clamp<uint32_t>(share, 1, usable_cores());
}

std::unique_ptr<WorkerConnection> Cluster::start_worker(int rank) {
  return std::make_unique<RemoteLink>(*this, rank);
}

void Cluster::post(int rank, uint32_t link, const std::string& frame) {
  transport_->post({rank, frame + std::string(reinterpret_cast<const char*>(&link), sizeof link)});
}

std::string Cluster::localized(const std::string& open_frame, Catalog& catalog) const {
  Json request = unpack(open_frame);
  const Plugin* own = catalog.find(request.at("name"), request.at("device"));
  if (own != nullptr && request.at("is_listed")) request["library"] = own->file.string();
  if (request.at("threads") == 0) request["threads"] = own_cores();
  if (request.at("device") == "cuda") request["gpu"] = ranks_.own_on_machine;
  return pack(request);
}

void Cluster::relay(Catalog& catalog) {
  // Rank 0 decides when to stop, so that it can write its journal first.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  std::map<uint32_t, std::unique_ptr<WorkerConnection>> workers;
  while (true) {
    while (auto letter = transport_->receive()) {
      const uint32_t link = remove_link_number(letter->bytes);
      if (link == kFarewell) return post(0, kFarewell, "");
      if (letter->bytes.empty()) {
        workers.erase(link);
      } else if (workers.contains(link)) {
        workers[link]->send(letter->bytes);
      } else {
        workers[link] = host::start_worker(false);
        workers[link]->send(localized(letter->bytes, catalog));
      }
    }
    std::vector<WorkerConnection*> watched;
    for (const auto& [link, worker] : workers) {
      if (transport_->in_flight() >= kMostInFlight) break;
      if (const auto frame = worker->take()) post(0, link, *frame);
      watched.push_back(worker.get());
    }
    wait_for_any(watched, true);
  }
}

}  // namespace slimelab::host
