#include "web/scanners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "answer/hit_verifier.hpp"
#include "base/text.hpp"
#include "plugin/library.hpp"

// CMakeLists.txt gives each plugin's entry these names.
extern "C" decltype(slimelab_plugin) slimelab_direct, slimelab_tiled, slimelab_probe,
    slimelab_sieve, slimelab_density, slimelab_groups, slimelab_solver, slimelab_arc,
    slimelab_bedrock;

namespace slimelab::host::web {
namespace {

struct Linked {
  Library library;
  double slowness;  ///< with vectors of 128 bits, against its plan
};

const std::vector<Linked>& linked_scanners() {
  static const std::vector<Linked> all = {
      {Library(slimelab_direct()), 1.5}, {Library(slimelab_tiled()), 5},
      {Library(slimelab_probe()), 13},   {Library(slimelab_sieve()), 4},
      {Library(slimelab_density()), 4},  {Library(slimelab_groups()), 4},
      {Library(slimelab_solver()), 4},   {Library(slimelab_arc()), 4},
      {Library(slimelab_bedrock()), 3}};
  return all;
}

Job job_of(const std::string& ticket) {
  const Json fields = Json::parse(ticket);
  std::vector<SeedRange> ranges;
  for (const Json& range : fields.at("seeds")) ranges.push_back({range[0], range[1]});
  const Json& region = fields.at("region");
  Stencil stencil{fields.at("width"), fields.at("height"), {}, fields.at("threshold")};
  for (const Json& cell : fields.at("cells")) stencil.cells.push_back({cell[0], cell[1], cell[2]});
  return {{Seeds(ranges).under({fields.at("salt"), fields.at("is_bedrock")}),
           {region[0], region[1], region[2], region[3]},
           {stencil}},
          fields.at("scanner")};
}

/// This worker's scanner, prepared for one ticket.
class Prepared : PartListener {
 public:
  explicit Prepared(std::string its_ticket)
      : ticket(std::move(its_ticket)),
        job_(job_of(ticket)),
        instance_(std::ranges::find(linked_scanners(), job_.scanner,
                                    [](const Linked& one) { return one.library.info().name; })
                      ->library,
                  {}) {
    instance_.prepare(job_.query);
  }

  /// The hits of some parts, each scored again by the plain reference.
  std::span<const Hit> run(uint64_t first, uint64_t count) {
    hits_.clear();
    for (uint64_t part = first; part < first + count; ++part)
      instance_.run(part, {&job_.query.stencil().threshold, 1}, *this);
    RejectedHits rejected;
    const std::span<Hit> admitted = HitVerifier(job_.query, rejected).admit(hits_);
    if (rejected.count != 0)
      throw std::runtime_error(
          fmt::format("{} is wrong: it {}", job_.scanner, rejected.first_cause));
    return admitted;
  }

  const std::string ticket;

 private:
  void hits(std::span<const Hit> found) override {
    hits_.insert(hits_.end(), found.begin(), found.end());
  }
  void count(uint64_t /*number*/) override {}
  void device_time(double /*seconds*/) override {}
  void figure(const char* /*name*/, double /*value*/, bool /*is_sum*/) override {}

  Job job_;
  Instance instance_;
  std::vector<Hit> hits_;
};

}  // namespace

// The page never opens a ticket, so its seeds keep their 64 bits.
std::string Job::ticket() const {
  const auto& [x0, z0, width, height] = query.region;
  const Stencil& stencil = query.stencil();
  Json fields = {{"scanner", scanner},
                 {"salt", query.rule().salt},
                 {"is_bedrock", query.rule().is_bedrock},
                 {"region", {x0, z0, width, height}},
                 {"width", stencil.width},
                 {"height", stencil.height},
                 {"threshold", stencil.threshold},
                 {"cells", Json::array()}};
  for (const auto& [dx, dz, weight] : stencil.cells) fields["cells"].push_back({dx, dz, weight});
  for (const auto& [first, last] : query.seeds.ranges()) fields["seeds"].push_back({first, last});
  return fields.dump();
}

Job plan_job(const Query& query, const std::string& scanner, uint32_t threads) {
  std::optional<Job> best;
  std::string refusal = scanner == "auto"
                            ? "no scanner takes this search"
                            : "scanner: the page has no scanner " + in_quotes(scanner);
  for (const auto& [library, slowness] : linked_scanners()) {
    const std::string& name = library.info().name;
    if (scanner != "auto" && scanner != name) continue;
    try {
      const Plan plan = library.plan(query, {});
      const double seconds = slowness * (plan.setup_seconds +
                                         plan.seconds / std::clamp<double>(plan.parts, 1, threads));
      if (!best || seconds < best->seconds) best = {query, name, plan.parts, seconds};
    } catch (const Declined& reason) {
      if (scanner == name)
        refusal = fmt::format("scanner: {} cannot search for this: {}", name, reason.what());
    }
  }
  if (!best) throw Declined(refusal);
  return *best;
}

Reply run_parts(const Call& call) {
  static std::optional<Prepared> prepared;
  const std::string ticket = call.fields.at("ticket");
  if (!prepared || prepared->ticket != ticket) prepared.emplace(ticket);
  const std::span<const Hit> hits = prepared->run(call.fields.at("first"), call.fields.at("count"));
  return {Json::object(), {reinterpret_cast<const char*>(hits.data()), hits.size_bytes()}};
}

}  // namespace slimelab::host::web
