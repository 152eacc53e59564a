// SLIMELAB_PLUGIN(Class) puts a scanner class (see scanner.hpp) behind the C ABI.
#pragma once

#include <cstdio>
#include <exception>
#include <memory>
#include <vector>

#include "slimelab/abi.h"
#include "slimelab/scanner.hpp"

#ifndef SLIMELAB_BUILD  // slimelab_add_plugin() defines it with the compiler's flags
#define SLIMELAB_BUILD __VERSION__
#endif

#define SLIMELAB_PLUGIN(...)                                  \
  extern "C" const slimelab_scanner* slimelab_plugin(void) {  \
    return slimelab::detail::Adapter<__VA_ARGS__>::scanner(); \
  }

namespace slimelab::detail {

inline void write(slimelab_message* message, const char* text) {
  std::snprintf(message->text, message->capacity, "%s", text);
}

/// Turns what `action` throws into a status and a message.
template <class Action>
int32_t guarded(slimelab_message* message, Action action) noexcept {
  try {
    action();
    return SLIMELAB_OK;
  } catch (const Declined& reason) {
    write(message, reason.what());
    return SLIMELAB_DECLINED;
  } catch (const BadOption& reason) {
    write(message, reason.what());
    return SLIMELAB_BAD_OPTION;
  } catch (const std::exception& error) {
    write(message, error.what());
  } catch (...) {
    write(message, "threw something that is not a std::exception");
  }
  return SLIMELAB_FAILED;
}

inline Query copy_of(const slimelab_query& raw) {
  Query query;
  query.seeds = Seeds(std::vector<SeedRange>(raw.seeds, raw.seeds + raw.seed_range_count));
  query.seeds = query.seeds.under(
      {(raw.features & kSalt) != 0 ? static_cast<int32_t>(raw.salt) : kDefaultSalt,
       (raw.features & kBedrock) != 0});
  query.region = raw.region;
  query.count_only = (raw.features & kCount) != 0;
  for (const slimelab_stencil* s : std::span(raw.stencils, raw.stencil_count)) {
    query.stencils.push_back(
        {s->width, s->height, {s->cells, s->cells + s->cell_count}, s->threshold});
    if (s->size > offsetof(slimelab_stencil, refinements) && s->refinements != nullptr)
      query.stencils.back().refinements.assign(
          s->refinements, s->refinements + s->cell_count * SLIMELAB_REFINEMENTS);
  }
  return query;
}

template <class Scanner>
class Adapter {
 public:
  static const slimelab_scanner* scanner() { return &self().scanner_; }

 private:
  struct Instance {
    Scanner scanner;
    Options options;
    Query query;
  };

  Adapter() : about_(Scanner::describe()) {
    for (const Option& option : Scanner::device_options()) about_.options.push_back(option);
    for (const Option& o : about_.options) {
      options_.push_back({sizeof(slimelab_option), o.type, o.name.c_str(), o.help.c_str(),
                          o.default_value.c_str(),
                          o.choices.empty() ? nullptr : o.choices.c_str()});
    }
    for (const slimelab_option& option : options_) option_list_.push_back(&option);
    scanner_ = {.size = sizeof(slimelab_scanner),
                .abi_version = SLIMELAB_ABI_VERSION,
                .name = about_.name.c_str(),
                .version = about_.version.c_str(),
                .device = Scanner::kDevice,
                .summary = about_.summary.c_str(),
                .build = SLIMELAB_BUILD,
                .features = about_.features,
                .options = option_list_.data(),
                .option_count = option_list_.size(),
                .devices = devices,
                .plan = plan,
                .create = create,
                .prepare = prepare,
                .run = run,
                .destroy = destroy};
  }

  static const Adapter& self() {
    static const Adapter adapter;
    return adapter;
  }

  static Options options_of(const slimelab_settings& settings) {
    Options options;
    const char* const* value = settings.values;
    for (const Option& option : self().about_.options) options.values[option.name] = *value++;
    return options;
  }

  static int32_t devices(uint32_t* count, slimelab_message* message) {
    return guarded(message, [&] {
      const Devices found = Scanner::devices();
      *count = found.count;
      write(message, found.names.c_str());
    });
  }

  static int32_t plan(const slimelab_settings* settings, const slimelab_query* query,
                      slimelab_plan* out, slimelab_message* message) {
    return guarded(message, [&] {
      const Options options = options_of(*settings);
      Scanner::check_device_options(options);
      if ((self().about_.features & ~query->features & kBestEffort) != 0)
        throw Declined("it may miss hits, and this query wants them all");
      const Plan made = Scanner::plan(copy_of(*query), options);
      out->parts = made.parts;
      out->seconds = made.seconds;
      out->setup_seconds = made.setup_seconds;
    });
  }

  static int32_t create(const slimelab_settings* settings, void** out, slimelab_message* message) {
    return guarded(message, [&] {
      Scanner::select_device(settings->device_index);
      auto instance = std::make_unique<Instance>();
      instance->options = options_of(*settings);
      *out = instance.release();
    });
  }

  static int32_t prepare(void* opaque, const slimelab_query* query, slimelab_message* message) {
    return guarded(message, [&] {
      auto& instance = *static_cast<Instance*>(opaque);
      instance.query = copy_of(*query);
      instance.scanner.prepare(instance.query, instance.options);
    });
  }

  static int32_t run(void* opaque, const slimelab_part* part, const slimelab_sink* host,
                     slimelab_message* message) {
    return guarded(message, [&] {
      auto& instance = *static_cast<Instance*>(opaque);
      Sink sink(*host, instance.query);
      instance.scanner.run(instance.query, Part{part->index, part->thresholds}, sink);
      sink.flush();
    });
  }

  static void destroy(void* opaque) { delete static_cast<Instance*>(opaque); }

  Description about_;
  std::vector<slimelab_option> options_;
  std::vector<const slimelab_option*> option_list_;
  slimelab_scanner scanner_{};
};

}  // namespace slimelab::detail
