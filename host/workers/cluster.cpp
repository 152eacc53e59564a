#include "workers/cluster.hpp"

#include <fmt/format.h>

#include <cstring>
#include <thread>

#include "base/files.hpp"
#include "os/system.hpp"
#include "plugin/messages.hpp"
#include "workers/plugin_sources.hpp"

namespace slimelab::host {
namespace {

// A letter is a message followed by the number of its worker. An empty message ends that worker.
constexpr uint32_t kFarewell = 0;
constexpr size_t kMostInFlight = 8;

uint32_t remove_worker_number(std::string& bytes) {
  uint32_t number = 0;
  std::memcpy(&number, &bytes[bytes.size() - sizeof number], sizeof number);
  bytes.resize(bytes.size() - sizeof number);
  return number;
}

}  // namespace

std::unique_ptr<Transport> start_mpi() {
  const fs::path file = installation_root() / "lib/libslimelab-mpi.so";
  if (!exists(file))
    throw BadInput(key_ref("mpi", "true") + " needs a build with MPI",
                   "install Open MPI and build again");
  std::string why_not;  // MPI's own plugins need its symbols
  const auto start = reinterpret_cast<decltype(&slimelab_mpi_transport)>(
      function_in(file, "slimelab_mpi_transport", why_not, true));
  if (start == nullptr) throw BadInput(key_ref("mpi", "true") + " needs MPI: " + why_not);
  return std::unique_ptr<Transport>(start());
}

class Cluster::RemoteWorker : public Worker {
 public:
  RemoteWorker(Cluster& cluster, int rank)
      : cluster_(cluster),
        rank_(rank),
        id_(++cluster.last_worker_),
        inbox_(cluster.inboxes_[id_]) {}

  ~RemoteWorker() override {
    cluster_.post(rank_, id_, "");
    cluster_.inboxes_.erase(id_);
  }

  void send(const Request& request) override { cluster_.post(rank_, id_, encode(request)); }
  int fd() const override { return -1; }
  std::string where() const override { return fmt::format(" on rank {}", rank_); }

  std::optional<Reply> take() override {
    // Fetching one letter a call keeps the inboxes short, so a slow host holds the ranks back.
    if (auto letter = inbox_.empty() ? cluster_.transport_.receive() : std::nullopt) {
      const auto inbox = cluster_.inboxes_.find(remove_worker_number(letter->bytes));
      if (inbox != cluster_.inboxes_.end()) inbox->second.push_back(std::move(letter->bytes));
    }
    if (inbox_.empty()) return std::nullopt;
    Reply reply = decode_reply(inbox_.front());
    inbox_.pop_front();
    return reply;
  }

 private:
  Cluster& cluster_;
  int rank_;
  uint32_t id_;
  std::deque<std::string>& inbox_;
};

Cluster::~Cluster() {
  if (ranks_.own != 0) return;
  for (int rank = 1; rank < ranks_.count; ++rank) post(rank, kFarewell, "");
  // A rank that the same signal has killed never answers. mpirun then ends the job.
  for (int remaining = ranks_.count - 1; remaining > 0;) {
    auto letter = transport_.receive();
    if (!letter) wait_for_any({}, true);
    if (letter && remove_worker_number(letter->bytes) == kFarewell) --remaining;
  }
}

uint32_t Cluster::own_cores() const {
  const uint32_t share = std::thread::hardware_concurrency() / ranks_.count_on_machine;
  return std::clamp<uint32_t>(share, 1, usable_cores());
}

std::unique_ptr<Worker> Cluster::start_worker(int rank) {
  return std::make_unique<RemoteWorker>(*this, rank);
}

void Cluster::post(int rank, uint32_t worker, const std::string& message) {
  transport_.post(
      {rank, message + std::string(reinterpret_cast<const char*>(&worker), sizeof worker)});
}

std::unique_ptr<Worker> Cluster::start_own_worker(Assignment assignment,
                                                  const Localize& localize) const {
  localize(assignment);
  if (source_of(assignment.library).is_script) assignment.threads = 1;
  if (assignment.threads == 0) assignment.threads = own_cores();
  if (is_accelerator(assignment.device)) assignment.gpu = ranks_.own_on_machine;
  // Rank 0 decides when to stop, so that it can write its journal first.
  auto worker = host::start_worker(assignment.library, false, OnTermination::kWaitForHost);
  worker->send(assignment);
  return worker;
}

void Cluster::relay(const Localize& localize) {
  std::map<uint32_t, std::unique_ptr<Worker>> workers;
  while (true) {
    while (auto letter = transport_.receive()) {
      const uint32_t number = remove_worker_number(letter->bytes);
      if (number == kFarewell) return post(0, kFarewell, "");
      if (letter->bytes.empty()) {
        workers.erase(number);
      } else if (workers.contains(number)) {
        workers[number]->send(decode_request(letter->bytes));
      } else {
        try {
          auto worker =
              start_own_worker(std::get<Assignment>(decode_request(letter->bytes)), localize);
          workers[number] = std::move(worker);
        } catch (const BadInput& error) {
          post(0, number, encode(Failure{error.what(), Failure::Kind::kBadInput}));
        } catch (const std::exception& error) {
          post(0, number, encode(Failure{error.what()}));
        }
      }
    }
    std::vector<Worker*> watched;
    for (const auto& [number, worker] : workers) {
      if (transport_.in_flight() >= kMostInFlight) break;
      if (const auto reply = worker->take()) post(0, number, encode(*reply));
      watched.push_back(worker.get());
    }
    wait_for_any(watched, true);
  }
}

}  // namespace slimelab::host
