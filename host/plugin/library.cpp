#include "plugin/library.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/text.hpp"

namespace slimelab::host {
namespace {

/// Calls an ABI function with a message as its last argument, and returns that message.
template <class Function, class... Arguments>
std::string call(Function function, Arguments... arguments) {
  std::array<char, 1024> text;
  text.front() = text.back() = '\0';
  slimelab_message message{sizeof message, text.size() - 1, text.data()};
  int32_t status = SLIMELAB_FAILED;
  try {
    status = function(arguments..., &message);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("threw an exception across the C ABI: {}", error.what()));
  } catch (...) {
    throw std::runtime_error("threw an exception across the C ABI");
  }
  if (status == SLIMELAB_OK) return text.data();
  const char* cause = text.front() != '\0' ? text.data() : "no reason was given";
  if (status == SLIMELAB_DECLINED) throw Declined(cause);
  if (status == SLIMELAB_BAD_OPTION) throw BadOption(cause);
  throw std::runtime_error(cause);
}

struct RawSettings {
  RawSettings(const PluginInfo& info, const OptionValues& given, uint32_t device_index) {
    for (const Option& option : info.options) {
      const auto found = given.find(option.name);
      values.push_back((found == given.end() ? option.default_value : found->second).c_str());
    }
    raw = {sizeof raw, device_index, values.data()};
  }

  std::vector<const char*> values;
  slimelab_settings raw{};
};

std::string text_or_empty(const char* text) {
  return text != nullptr ? text : "";
}

const slimelab_scanner& checked(const slimelab_scanner* scanner) {
  // The fields after that one are optional.
  constexpr size_t kLeastSize = offsetof(slimelab_scanner, destroy) + sizeof(void*);
  if (scanner == nullptr) throw std::runtime_error("slimelab_plugin returned null");
  if (scanner->abi_version != SLIMELAB_ABI_VERSION) {
    throw std::runtime_error(fmt::format("has ABI version {}, but this slimelab loads version {}",
                                         scanner->abi_version, SLIMELAB_ABI_VERSION));
  }
  if (scanner->size < kLeastSize || !scanner->name || !scanner->version || !scanner->device ||
      !scanner->plan || !scanner->create || !scanner->prepare || !scanner->run ||
      !scanner->destroy) {
    throw std::runtime_error("its slimelab_scanner has too small a size or lacks a required field");
  }
  return *scanner;
}

PluginInfo info_of(const slimelab_scanner& scanner) {
  PluginInfo info{{scanner.name, scanner.version, text_or_empty(scanner.summary), scanner.features},
                  scanner.device,
                  text_or_empty(scanner.build)};
  if (info.name.empty() ||
      info.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos) {
    throw std::runtime_error(
        fmt::format("its name '{}' is not lower-case letters, digits, '-' and '_'", info.name));
  }
  if (info.device != info.kind().name) {
    throw std::runtime_error(
        fmt::format("its device '{}' is neither {}", info.device, joined(device_names(), " nor ")));
  }
  for (const slimelab_option* o : std::span(scanner.options, scanner.option_count)) {
    info.options.push_back({o->type, text_or_empty(o->name), text_or_empty(o->help),
                            text_or_empty(o->default_value), text_or_empty(o->choices)});
  }
  return info;
}

PartListener& listener_of(void* context) {
  return *static_cast<PartListener*>(context);
}

slimelab_sink sink_for(PartListener& listener) {
  return {
      .size = sizeof(slimelab_sink),
      .reserved = 0,
      .context = &listener,
      .hits = [](void* to, const Hit* hits,
                 uint64_t n) { listener_of(to).hits(std::span(hits, n)); },
      .count = [](void* to, uint64_t n) { listener_of(to).count(n); },
      .device_time = [](void* to, double seconds) { listener_of(to).device_time(seconds); },
      .figure =
          [](void* to, const char* name, double value, int32_t merge) {
            listener_of(to).figure(name, value, merge == SLIMELAB_FIGURE_SUM);
          },
      .count_under = [](void* to, int64_t key, uint64_t n) { listener_of(to).count_under(key, n); },
      .count_by = static_cast<uint32_t>(listener.count_by()),
      .padding = 0};
}

}  // namespace

/// A query in the ABI's structs, which point into `query`. Whoever sends one to a best-effort
/// scanner has asked for no more than that.
struct RawQuery {
  RawQuery(const Query& query, uint64_t claimed) {
    require_features(query, claimed);
    for (const Stencil& s : query.stencils) {
      stencils.push_back({sizeof(slimelab_stencil), s.threshold, s.width, s.height, s.cells.data(),
                          s.cells.size(), s.refinements.empty() ? nullptr : s.refinements.data()});
    }
    for (const slimelab_stencil& stencil : stencils) list.push_back(&stencil);
    raw = {.size = sizeof raw,
           .stencil_count = static_cast<uint32_t>(list.size()),
           .features = (list.size() > 1 ? kManyStencils : 0) | (query.count_only ? kCount : 0) |
                       (claimed & kBestEffort) | query.rule().feature() |
                       (query.stencil().is_for_groups() ? kGroups : 0),
           .seeds = query.seeds.ranges().data(),
           .seed_range_count = query.seeds.ranges().size(),
           .region = query.region,
           .stencils = list.data(),
           .salt = query.rule().salt};
  }

  std::vector<slimelab_stencil> stencils;
  std::vector<const slimelab_stencil*> list;
  slimelab_query raw{};
};

std::mutex& setup_mutex() {
  static std::mutex mutex;
  return mutex;
}

Library::Library(const slimelab_scanner* scanner)
    : scanner_(scanner), info_(info_of(checked(scanner))) {}

Devices Library::devices() const {
  Devices found;
  if (scanner_->devices != nullptr) found.names = call(scanner_->devices, &found.count);
  if (found.count == 0) throw NoDevice(found.names.empty() ? "there is no device" : found.names);
  return found;
}

Plan Library::plan(const Query& query, const OptionValues& options) const {
  const RawSettings settings(info_, options, 0);
  const RawQuery raw(query, info_.features);
  slimelab_plan plan{sizeof plan, 0, 0, 0, 0};
  call(scanner_->plan, &settings.raw, &raw.raw, &plan);
  const auto is_time = [](double seconds) { return std::isfinite(seconds) && seconds >= 0; };
  if (plan.parts > uint64_t{1} << 62 || !is_time(plan.seconds) || !is_time(plan.setup_seconds)) {
    throw std::runtime_error("its plan has more than 2^62 parts, or a cost that is not a time");
  }
  return {plan.parts, plan.seconds, plan.setup_seconds};
}

struct Instance::Prepared {
  Prepared(Query given, uint64_t claimed) : query(std::move(given)), raw(query, claimed) {}
  Query query;
  RawQuery raw;
};

Instance::Instance(const Library& library, const OptionValues& options, uint32_t device_index)
    : scanner_(library.scanner_) {
  const RawSettings settings(library.info(), options, device_index);
  const std::scoped_lock lock(setup_mutex());
  call(scanner_->create, &settings.raw, &instance_);
}

Instance::~Instance() {
  const std::scoped_lock lock(setup_mutex());
  scanner_->destroy(instance_);
}

void Instance::prepare(const Query& query) {
  const auto previous =
      std::exchange(prepared_, std::make_unique<Prepared>(query, scanner_->features));
  const std::scoped_lock lock(setup_mutex());
  call(scanner_->prepare, instance_, &prepared_->raw.raw);
}

void Instance::run(uint64_t part, std::span<const int32_t> thresholds, PartListener& listener) {
  const slimelab_part raw{sizeof raw, 0, part, thresholds.data()};
  const slimelab_sink sink = sink_for(listener);
  call(scanner_->run, instance_, &raw, &sink);
}

}  // namespace slimelab::host
