// The back end that needs no bytes: requests are calls, and replies wait in a queue.

#include <condition_variable>
#include <deque>
#include <mutex>

#include "os/frame_socket.hpp"
#include "workers/server.hpp"
#include "workers/worker.hpp"

namespace slimelab::host {
namespace {

/// Makes the scan threads wait while the host is behind with their hits.
class ReplyQueue {
 public:
  int fd() const { return count_.fd(); }

  void push(Reply reply) {
    std::unique_lock lock(mutex_);
    if (std::holds_alternative<BatchHits>(reply)) {
      has_room_.wait(lock, [this] { return is_abandoned_ || replies_.size() < kMostWaiting; });
    }
    if (is_abandoned_) return;
    replies_.push_back(std::move(reply));
    count_.raise();
  }

  std::optional<Reply> pop() {
    const std::scoped_lock lock(mutex_);
    if (!count_.try_to_lower()) return std::nullopt;
    Reply reply = std::move(replies_.front());
    replies_.pop_front();
    has_room_.notify_one();
    return reply;
  }

  /// Drops all that is pushed from now on.
  void abandon() {
    const std::scoped_lock lock(mutex_);
    is_abandoned_ = true;
    has_room_.notify_all();
  }

 private:
  static constexpr size_t kMostWaiting = 8;

  Semaphore count_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::deque<Reply> replies_;
  bool is_abandoned_ = false;
};

class LocalWorker : public Worker {
 public:
  ~LocalWorker() override { replies_.abandon(); }

  void send(const Request& request) override { server_.handle(request); }
  std::optional<Reply> take() override { return replies_.pop(); }
  int fd() const override { return replies_.fd(); }

 private:
  ReplyQueue replies_;
  Server server_{[this](Reply reply) { replies_.push(std::move(reply)); }};
};

}  // namespace

std::unique_ptr<Worker> start_local_worker() {
  return std::make_unique<LocalWorker>();
}

}  // namespace slimelab::host
