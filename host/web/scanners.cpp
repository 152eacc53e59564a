#include "web/scanners.hpp"

#include <map>
#include <optional>

#include "base/stopwatch.hpp"
#include "plugin/library.hpp"
#include "web/calls.hpp"
#include "web/card.hpp"

// CMakeLists.txt gives each plugin's entry these names.
extern "C" decltype(slimelab_plugin) slimelab_direct, slimelab_tiled, slimelab_probe,
    slimelab_sieve, slimelab_density, slimelab_groups, slimelab_solver, slimelab_arc, slimelab_hunt,
    slimelab_bedrock, slimelab_density_webgpu, slimelab_groups_webgpu;

namespace slimelab::host::web {
namespace {

const std::map<std::string, Library>& linked_scanners() {
  static const auto all = [] {
    std::map<std::string, Library> by_name;
    for (const auto entry :
         {slimelab_direct, slimelab_tiled, slimelab_probe, slimelab_sieve, slimelab_density,
          slimelab_groups, slimelab_solver, slimelab_arc, slimelab_hunt, slimelab_bedrock,
          slimelab_density_webgpu, slimelab_groups_webgpu}) {
      const Library library(entry());
      by_name.emplace(library.info().name + "-" + library.info().device, library);
    }
    return by_name;
  }();
  return all;
}

class LinkedInspector : public Inspector {
  PluginInfo describe(const fs::path& name) override { return linked_scanners().at(name).info(); }
  Devices devices(const fs::path& name) override { return linked_scanners().at(name).devices(); }
  Plan plan(const fs::path& name, const OptionValues& options, const Query& query) override {
    return linked_scanners().at(name).plan(query, options);
  }
};

class PreparedScanner : PartListener {
 public:
  explicit PreparedScanner(const AskPlan& asked)
      : instance_(linked_scanners().at(asked.library), asked.options) {
    instance_.prepare(asked.query);
    for (const Stencil& stencil : asked.query.stencils) thresholds_.push_back(stencil.threshold);
  }

  /// Its last batch has failed.
  bool is_stuck() const { return left_.count > 0; }

  void begin(Batch batch, int32_t threshold) {
    left_ = batch;
    thresholds_[0] = threshold;
    watch_.restart();
  }

  /// Returns the batch's hits as bytes, or else a launch that it must wait for.
  Reply go_on() {
    for (; left_.count > 0; ++left_.first, --left_.count) {
      instance_.run(left_.first, thresholds_, *this);
      if (std::optional<Reply> launch = take_launch()) return std::move(*launch);
    }
    return {{{"seconds", watch_.seconds()}}, bytes_of(std::exchange(hits_, {}))};
  }

 private:
  void hits(std::span<const Hit> found) override {
    hits_.insert(hits_.end(), found.begin(), found.end());
  }
  void count(uint64_t /*number*/) override {}
  void device_time(double /*seconds*/) override {}
  void figure(const char* /*name*/, double /*value*/, bool /*is_sum*/) override {}

  Instance instance_;
  std::vector<int32_t> thresholds_;
  std::vector<Hit> hits_;
  Batch left_{};
  Stopwatch watch_;
};

std::optional<PreparedScanner> prepared;

}  // namespace

Catalog& linked_catalog() {
  static LinkedInspector inspector;
  static Catalog catalog = [] {
    std::vector<fs::path> names;
    for (const auto& [name, library] : linked_scanners()) names.emplace_back(name);
    return Catalog(names, inspector);
  }();
  return catalog;
}

Reply run_batch(std::string_view ticket, Batch batch, int32_t threshold) {
  static std::string last_ticket;
  if (ticket != last_ticket || prepared.value().is_stuck()) {
    last_ticket.clear();
    prepared.emplace(std::get<AskPlan>(decode_request(ticket)));
    last_ticket = ticket;
  }
  prepared.value().begin(batch, threshold);
  return prepared.value().go_on();
}

Reply run_parts(const Call& call) {
  return run_batch(call.bytes, {call.fields.at("first"), call.fields.at("count")},
                   call.fields.at("threshold"));
}

Reply resume_parts(const Call& call) {
  bring_outcome(call);
  return prepared.value().go_on();
}

}  // namespace slimelab::host::web
