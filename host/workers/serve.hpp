// The other end of a WorkerConnection: loads plugins and does what the host asks (see wire.hpp).
#pragma once

namespace slimelab::host {

/// The argument that starts the program as a worker, and the socket that it then finds open.
inline constexpr const char* kWorkerArgument = "--worker";
inline constexpr int kWorkerSocket = 3;

/// The whole life of a worker process. It ends when the host hangs up or dies.
[[noreturn]] void run_worker_process();

/// The same on a thread of the host, with no time limit, until the host hangs up.
void run_worker_thread(int socket);

}  // namespace slimelab::host
