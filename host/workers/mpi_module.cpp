#include <mpi.h>

#include <list>

#include "workers/mpi_transport.hpp"

namespace slimelab::host {
namespace {

// MPI's default error handler ends the job, so no call here returns an error.
class MpiTransport : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks_.own);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_.count);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks_.own_on_machine);
    MPI_Comm_size(machine, &ranks_.count_on_machine);
    MPI_Comm_free(&machine);
  }

  ~MpiTransport() override {
    for (Sending& sending : sending_) MPI_Wait(&sending.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

  Ranks ranks() const override { return ranks_; }

  void post(Letter letter) override {
    in_flight();
    Sending& sending = sending_.emplace_back(Sending{std::move(letter.bytes), {}});
    MPI_Issend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE, letter.rank,
               0, MPI_COMM_WORLD, &sending.request);
  }

  size_t in_flight() override {
    sending_.remove_if([](Sending& sending) {
      int done = 0;
      MPI_Test(&sending.request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    });
    return sending_.size();
  }

  std::optional<Letter> receive() override {
    int waiting = 0;
    MPI_Status status;
    // A probe that fails has often just fetched the letter that the next one finds.
    for (int tries = 0; tries < 2 && waiting == 0; ++tries) {
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    }
    if (waiting == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Letter letter{status.MPI_SOURCE, std::string(size, '\0')};
    MPI_Recv(letter.bytes.data(), size, MPI_BYTE, letter.rank, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return letter;
  }

 private:
  struct Sending {
    std::string bytes;
    MPI_Request request;
  };

  Ranks ranks_;
  std::list<Sending> sending_;
};

}  // namespace
}  // namespace slimelab::host

slimelab::host::Transport* slimelab_mpi_transport() {
  return new slimelab::host::MpiTransport;
}
