// What the host and a worker say to each other. In place of any reply may come a Failure.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "answer/packed_hits.hpp"
#include "plugin/gpu_state.hpp"
#include "plugin/plugin_info.hpp"

namespace slimelab::host {

/// Consecutive parts, handed out and reported together. A worker replies with any number of
/// BatchHits, and then a BatchResult.
struct Batch {
  uint64_t first = 0, count = 0;
};

struct Figure {
  double value = 0;
  bool is_sum = false;
};

using Figures = std::map<std::string, Figure>;

void merge(Figures& figures, const std::string& name, Figure figure);

/// The scanner that a worker runs for the rest of its life. It replies Assigned.
struct Assignment {
  std::string library;
  std::string name, device, hash;  ///< by these another rank finds its own copy, if `is_listed`
  bool is_listed = false;
  OptionValues options;
  uint32_t threads = 0;  ///< 0 leaves it to the rank
  uint32_t gpu = 0;
  double time_limit = 0;  ///< the seconds after which a part counts as hung
};

// Each of these is answered by the type that the same call of Library returns.

struct AskInfo {
  std::string library;
};

struct AskDevices {
  std::string library;
};

struct AskPlan {
  std::string library;
  OptionValues options;
  Query query;
};

struct AskSlowness {
  std::vector<std::string> names;
};

struct Slowness {
  std::vector<double> by_device;
};

/// Readies a worker to run evenly spread parts of a query. It replies Prepared.
struct Prepare {
  Query query;
  uint64_t sample = 0;
  CountBy count_by = CountBy::kNothing;  ///< with one, BatchHits hold counts (see as_hit)
  std::optional<uint32_t>
      first_core{};  ///< each batch of a thread then starts on a core of its own from there on
};

/// Gives the parts that start from now on a higher threshold.
struct Raise {
  int32_t threshold = 0;
};

using Request =
    std::variant<AskInfo, AskDevices, AskPlan, AskSlowness, Assignment, Prepare, Batch, Raise>;

struct Assigned {
  std::string hash;  ///< of the library
  std::string hardware;
};

struct Prepared {
  uint64_t parts = 0;  ///< of the whole query
  uint32_t threads = 0;
};

/// Some hits of the batch that starts at the part `batch`.
struct BatchHits {
  uint64_t batch = 0;
  PackedHits hits;
};

/// The end of a batch.
struct BatchResult {
  Batch batch;
  uint64_t listed = 0, counted = 0;  ///< hits that were sent, and hits that were only counted
  double seconds = 0;                ///< of this batch
  double busy = 0,
         cpu = 0;  ///< of this batch inside the plugin: by the wall clock, and by its thread's
  double wall = 0, device = 0;  ///< of the worker since it was prepared
  Figures figures{};
  GpuState gpu{};  ///< since the last result
};

/// Comes once a second while a part runs, so that the host can tell a slow worker from a stopped
/// one.
struct Heartbeat {};

struct Failure {
  enum class Kind { kError, kDeclined, kNoDevice, kBadOption, kBadInput };

  std::string text;
  Kind kind = Kind::kError;
};

using Reply = std::variant<PluginInfo, Devices, Plan, Slowness, Assigned, Prepared, BatchHits,
                           BatchResult, Heartbeat, Failure>;

// Messages as bytes. Both ends come from one build, so this is no stable format.

std::string encode(const Request& request);
std::string encode(const Reply& reply);

Request decode_request(std::string_view bytes);

/// Bytes that make no sense give a Failure.
Reply decode_reply(std::string_view bytes);

}  // namespace slimelab::host
