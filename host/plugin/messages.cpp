#include "plugin/messages.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <algorithm>

namespace cereal {

using namespace slimelab;
using namespace slimelab::host;

/// Writes or reads a list of plain structs in one piece.
template <class Archive, class List>
void as_block(Archive& archive, List& values) {
  size_type size = values.size();
  archive(make_size_tag(size));
  if constexpr (Archive::is_loading::value) values.resize(size);
  archive(binary_data(values.data(), size * sizeof values[0]));
}

template <class Archive>
void serialize(Archive& archive, Stencil& stencil) {
  archive(stencil.width, stencil.height, stencil.threshold);
  as_block(archive, stencil.cells);
  as_block(archive, stencil.refinements);
}

template <class Archive>
void serialize(Archive& archive, Query& query) {
  Rule rule = query.rule();
  archive(rule.salt, rule.is_bedrock);
  if constexpr (Archive::is_loading::value) {
    std::vector<SeedRange> ranges;
    as_block(archive, ranges);
    query.seeds = Seeds(std::move(ranges)).under(rule);
  } else {
    as_block(archive, query.seeds.ranges());
  }
  archive(binary_data(&query.region, sizeof query.region), query.stencils, query.count_only);
}

template <class Archive>
void save(Archive& archive, const PackedHits& hits) {
  archive(hits.bytes());
}

template <class Archive>
void load(Archive& archive, PackedHits& hits) {
  std::string bytes;
  archive(bytes);
  hits = PackedHits::of_bytes(std::move(bytes)).value();
}

template <class Archive>
void serialize(Archive& /*archive*/, Heartbeat& /*message*/) {}

// The fields of each other type, which `m` stands for.
#define SLIMELAB_FIELDS(Type, ...)                                                     \
  template <class Archive>                                                             \
  void serialize(Archive& archive, Type& m) { /* NOLINT(bugprone-macro-parentheses) */ \
    archive(__VA_ARGS__);                                                              \
  }

SLIMELAB_FIELDS(AskInfo, m.library)
SLIMELAB_FIELDS(AskDevices, m.library)
SLIMELAB_FIELDS(AskPlan, m.library, m.options, m.query)
SLIMELAB_FIELDS(Assignment, m.library, m.name, m.device, m.hash, m.is_listed, m.options, m.threads,
                m.gpu, m.time_limit)
SLIMELAB_FIELDS(AskSlowness, m.names)
SLIMELAB_FIELDS(Prepare, m.query, m.sample, m.count_by, m.first_core)
SLIMELAB_FIELDS(Batch, m.first, m.count)
SLIMELAB_FIELDS(Raise, m.threshold)

SLIMELAB_FIELDS(Option, m.type, m.name, m.help, m.default_value, m.choices)
SLIMELAB_FIELDS(PluginInfo, m.name, m.version, m.summary, m.features, m.options, m.device, m.build)
SLIMELAB_FIELDS(Devices, m.count, m.names)
SLIMELAB_FIELDS(Plan, m.parts, m.seconds, m.setup_seconds)
SLIMELAB_FIELDS(Slowness, m.by_device)
SLIMELAB_FIELDS(Assigned, m.hash, m.hardware)
SLIMELAB_FIELDS(Prepared, m.parts, m.threads)
SLIMELAB_FIELDS(BatchHits, m.batch, m.hits)
SLIMELAB_FIELDS(Figure, m.value, m.is_sum)
SLIMELAB_FIELDS(GpuState, m.readings, m.clock_mhz, m.max_clock_mhz, m.throttling, m.processes)
SLIMELAB_FIELDS(BatchResult, m.batch, m.listed, m.counted, m.seconds, m.busy, m.cpu, m.wall,
                m.device, m.figures, m.gpu)
SLIMELAB_FIELDS(Failure, m.text, m.kind)

#undef SLIMELAB_FIELDS

}  // namespace cereal

namespace slimelab::host {
namespace {

/// Unlike a stringstream, it copies a block of hits or seeds only once.
class Appender : public std::streambuf {
 public:
  explicit Appender(std::string& bytes) : bytes_(bytes) {}

 private:
  std::streamsize xsputn(const char* data, std::streamsize size) override {
    bytes_.append(data, size);
    return size;
  }

  std::string& bytes_;
};

struct Viewer : std::streambuf {
  explicit Viewer(std::string_view bytes) {
    char* start = const_cast<char*>(bytes.data());  // it is only read
    setg(start, start, start + bytes.size());
  }
};

template <class Message>
std::string to_bytes(const Message& message) {
  std::string bytes;
  Appender appender(bytes);
  thread_local std::ostream stream(nullptr);  // a new one costs more than most messages
  stream.rdbuf(&appender);
  cereal::BinaryOutputArchive{stream}(message);
  return bytes;
}

template <class Message>
Message from_bytes(std::string_view bytes) {
  Viewer viewer(bytes);
  thread_local std::istream stream(nullptr);
  stream.rdbuf(&viewer);
  Message message;
  cereal::BinaryInputArchive{stream}(message);
  return message;
}

}  // namespace

std::string encode(const Request& request) {
  return to_bytes(request);
}

std::string encode(const Reply& reply) {
  return to_bytes(reply);
}

Request decode_request(std::string_view bytes) {
  return from_bytes<Request>(bytes);
}

Reply decode_reply(std::string_view bytes) {
  try {
    return from_bytes<Reply>(bytes);
  } catch (const std::exception&) {
    return Failure{"its worker sent nonsense"};
  }
}

void merge(Figures& figures, const std::string& name, Figure figure) {
  const auto [kept, is_new] = figures.try_emplace(name, figure);
  if (is_new) return;
  double& value = kept->second.value;
  value = figure.is_sum ? value + figure.value : std::max(value, figure.value);
}

}  // namespace slimelab::host
