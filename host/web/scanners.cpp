#include "web/scanners.hpp"

#include <map>
#include <optional>

#include "base/stopwatch.hpp"
#include "plugin/library.hpp"
#include "web/calls.hpp"

// CMakeLists.txt gives each plugin's entry these names.
extern "C" decltype(slimelab_plugin) slimelab_direct, slimelab_tiled, slimelab_probe,
    slimelab_sieve, slimelab_density, slimelab_groups, slimelab_solver, slimelab_arc, slimelab_hunt,
    slimelab_bedrock;

namespace slimelab::host::web {
namespace {

const std::map<std::string, Library>& linked_scanners() {
  static const auto all = [] {
    std::map<std::string, Library> by_name;
    for (const auto entry :
         {slimelab_direct, slimelab_tiled, slimelab_probe, slimelab_sieve, slimelab_density,
          slimelab_groups, slimelab_solver, slimelab_arc, slimelab_hunt, slimelab_bedrock}) {
      const Library library(entry());
      by_name.emplace(library.info().name, library);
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

  std::vector<Hit> run(Batch batch, int32_t threshold) {
    thresholds_[0] = threshold;
    for (uint64_t part = batch.first; part < batch.first + batch.count; ++part)
      instance_.run(part, thresholds_, *this);
    return std::exchange(hits_, {});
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
};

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

std::vector<Hit> run_batch(std::string_view ticket, Batch batch, int32_t threshold) {
  static std::string last_ticket;
  static std::optional<PreparedScanner> scanner;
  if (ticket != last_ticket) {
    last_ticket.clear();
    scanner.emplace(std::get<AskPlan>(decode_request(ticket)));
    last_ticket = ticket;
  }
  return scanner.value().run(batch, threshold);
}

Reply run_parts(const Call& call) {
  const Stopwatch watch;
  const std::vector<Hit> hits = run_batch(
      call.bytes, {call.fields.at("first"), call.fields.at("count")}, call.fields.at("threshold"));
  return {{{"seconds", watch.seconds()}}, bytes_of(hits)};
}

}  // namespace slimelab::host::web
