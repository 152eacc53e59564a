// What the host and a worker say to each other: JSON objects, sent as CBOR. Both ends are the same
// program, so this is no stable format.
//
//   do        with                                      answer
//   describe  library                                   a PluginInfo
//   devices   library                                   count, names
//   plan      library, options, query                   a Plan
//   open      library, options, threads, gpu, limit     hash, hardware
//   prepare   query, sample                             parts, lanes
//   run       first, count                              any number of {first, hits}, then a
//   BatchResult raise     threshold                                 none
//
// In place of any answer may come {error: declined | option | failed, text}.
#pragma once

#include <cstring>
#include <exception>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "plugin/library.hpp"

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(slimelab_region, x0, z0, width, height)

namespace slimelab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, parts, seconds, setup_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Devices, count, names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Option, type, name, help, default_value, choices)

void to_json(host::Json& json, const Query& query);
void from_json(const host::Json& json, Query& query);

}  // namespace slimelab

namespace slimelab::host {

/// Consecutive parts, handed out and reported together.
struct Batch {
  uint64_t first = 0, count = 0;
};

struct Figure {
  double value = 0;
  bool is_sum = false;
};

using Figures = std::map<std::string, Figure>;

void merge(Figures& figures, const std::string& name, Figure figure);

/// The end of a batch.
struct BatchResult {
  Batch batch;
  uint64_t listed = 0, counted = 0;  ///< hits that were sent, and hits that were only counted
  double seconds = 0;                ///< of this batch
  double wall = 0, device = 0;       ///< of the worker since `prepare`
  Figures figures;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Batch, first, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, value, is_sum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchResult, batch, listed, counted, seconds, wall, device,
                                   figures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PluginInfo, name, version, summary, features, options, device,
                                   build)

template <class T>
Json to_binary(const std::vector<T>& values) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
  return Json::binary(std::vector<uint8_t>(bytes, bytes + values.size() * sizeof(T)));
}

template <class T>
std::vector<T> from_binary(const Json& json) {
  std::vector<T> values(json.get_binary().size() / sizeof(T));
  std::copy_n(json.get_binary().data(), values.size() * sizeof(T),
              reinterpret_cast<uint8_t*>(values.data()));
  return values;
}

std::string pack(const Json& message);
Json unpack(std::string_view frame);

Json failure_message(const std::string& text);

/// The message for the exception that is being handled.
Json current_error_message();

/// Throws Declined, BadOption or ScannerError if the message is an error.
void throw_if_error(const Json& message);

}  // namespace slimelab::host
