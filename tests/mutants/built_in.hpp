// A built-in CPU scanner with its default options, called through the ABI by another plugin.
#pragma once

#include <dlfcn.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "slimelab/scanner.hpp"

namespace slimelab::mutants {

/// It answers one query, which must outlive it.
class BuiltIn {
 public:
  BuiltIn(const std::string& name, const Query& query) : scanner_(load(name)) {
    for (const slimelab_option* option : std::span(scanner_.options, scanner_.option_count)) {
      values_.push_back(option->default_value);
    }
    settings_ = {sizeof settings_, 0, values_.data()};
    const auto& [width, height, cells, threshold, refinements] = query.stencil();
    stencil_ = {sizeof stencil_, threshold, width, height, cells.data(), cells.size(), nullptr};
    query_ = {.size = sizeof query_,
              .stencil_count = 1,
              .features = query.count_only ? kCount : 0,
              .seeds = query.seeds.ranges().data(),
              .seed_range_count = query.seeds.ranges().size(),
              .region = query.region,
              .stencils = &only_stencil_,
              .salt = query.rule().salt};
  }
  BuiltIn(const BuiltIn&) = delete;
  BuiltIn& operator=(const BuiltIn&) = delete;
  ~BuiltIn() {
    if (instance_ != nullptr) scanner_.destroy(instance_);
  }

  Plan plan() const {
    slimelab_plan plan{sizeof plan, 0, 0, 0, 0};
    call(scanner_.plan, &settings_, &query_, &plan);
    return {plan.parts, plan.seconds, plan.setup_seconds};
  }

  void prepare() {
    call(scanner_.create, &settings_, &instance_);
    call(scanner_.prepare, instance_, &query_);
  }

  struct Found {
    std::vector<Hit> listed;
    uint64_t counted = 0;
  };

  Found run(uint64_t index) const {
    Found found;
    const slimelab_sink sink{
        .size = sizeof sink,
        .reserved = 0,
        .context = &found,
        .hits =
            [](void* to, const Hit* hits, uint64_t count) {
              std::vector<Hit>& listed = static_cast<Found*>(to)->listed;
              listed.insert(listed.end(), hits, hits + count);
            },
        .count = [](void* to, uint64_t count) { static_cast<Found*>(to)->counted += count; },
        .device_time = [](void*, double) {},
        .figure = [](void*, const char*, double, int32_t) {},
        .count_under = nullptr,
        .count_by = SLIMELAB_COUNT_BY_NOTHING,
        .padding = 0};
    const slimelab_part part{sizeof part, 0, index, &stencil_.threshold};
    call(scanner_.run, instance_, &part, &sink);
    return found;
  }

 private:
  /// This library lies in tests/mutants/ of a build folder or a package.
  static const slimelab_scanner& load(const std::string& name) {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&load), &self);
    const auto file = std::filesystem::path(self.dli_fname).parent_path() / "../../lib/slimelab" /
                      (name + "-cpu.so");
    void* library = dlopen(file.c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    return *reinterpret_cast<decltype(&slimelab_plugin)>(dlsym(library, "slimelab_plugin"))();
  }

  template <class Function, class... Arguments>
  static void call(Function function, Arguments... arguments) {
    std::array<char, 256> text{};
    slimelab_message message{sizeof message, text.size(), text.data()};
    const int32_t status = function(arguments..., &message);
    if (status == SLIMELAB_DECLINED) throw Declined(text.data());
    if (status != SLIMELAB_OK) throw std::runtime_error(text.data());
  }

  const slimelab_scanner& scanner_;
  std::vector<const char*> values_;
  slimelab_settings settings_{};
  slimelab_stencil stencil_{};
  const slimelab_stencil* only_stencil_ = &stencil_;
  slimelab_query query_{};
  void* instance_ = nullptr;
};

}  // namespace slimelab::mutants
