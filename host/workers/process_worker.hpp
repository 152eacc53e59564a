// What the host and bin/slimelab-worker agree on, beside their messages.
#pragma once

namespace slimelab::host {

/// The socket that the worker finds open.
inline constexpr int kWorkerSocket = 3;

/// Its one argument, for OnTermination::kWaitForHost.
inline constexpr const char* kWaitForHostArgument = "wait-for-host";

}  // namespace slimelab::host
