#include "schedule/hit_intake.hpp"

#include <fmt/format.h>

#include <memory>

#include "reference/score_map.hpp"

namespace slimelab::host {
namespace {

// Work is measured in chunks to test.
constexpr size_t kWorthATask = 1 << 13;
constexpr size_t kMostInATask = 1 << 22;
constexpr size_t kAroundAGroup = 64;

}  // namespace

HitIntake::HitIntake(const PlannedQuery& planned, const HitSink& sink, Facilities facilities,
                     uint32_t threads, RejectedHits& rejected, CountBy count_by, Pulse pulse)
    : planned_(planned),
      sink_(sink),
      rejected_(rejected),
      count_by_(count_by),
      keys_(count_by, planned.query),
      verifier_(planned.query, rejected),
      admitted_(facilities, {},
                RowPacking::of(planned.query.seeds, planned.query.region, planned.query.stencils)),
      pulse_(std::move(pulse)),
      tasks_(facilities.tasks(threads)) {
  for (const Stencil& stencil : planned.query.stencils)
    cells_ = std::max(cells_, stencil.is_for_groups() ? kAroundAGroup : stencil.cells.size());
}

void HitIntake::take(PackedHits hits) {
  if (planned_.count_by != CountBy::kNothing) {
    CountsByKey counts;
    for (const Hit& hit : hits.unpacked()) add_count_in(hit, counts);
    return pass_on(counts);
  }
  taken_ += hits.size();
  if (has_passed_over_) return;
  if (sink_.is_slow) {
    for (std::vector<Hit>& some : promising_first(hits.unpacked()))
      tasks_->add([this, own = std::move(some)] { deal_with(own); });
    return;
  }
  if (hits.size() * cells_ < kWorthATask) return deal_with(hits.unpacked());
  const auto shared = std::make_shared<PackedHits>(std::move(hits));
  for (size_t first = 0, most = kMostInATask / cells_; first < shared->size(); first += most)
    tasks_->add([this, shared, first, most] { deal_with(shared->unpacked(first, most)); });
}

void HitIntake::deal_with(std::vector<Hit> reported) try {
  if (has_passed_over_) return;
  const size_t count = reported.size();
  pass_on(std::move(reported));
  done_ += count;
} catch (const OutOfTime&) {
  has_passed_over_ = true;
}

void HitIntake::beat() {
  if (!pulse_ || is_ending_ || since_pulse_.seconds() < 0.02) return;
  since_pulse_.restart();
  try {
    is_ending_ = pulse_();
  } catch (...) {
    is_ending_ = true;
    throw;
  }
}

void HitIntake::heed_stop() {
  if (tasks_->is_callers_thread()) beat();
  if (is_ending_) throw OutOfTime();
}

void HitIntake::close() noexcept try {
  is_ending_ = true;
  tasks_->wait();
} catch (...) {  // the scan is already ending for another cause
}

double HitIntake::share_done(uint64_t expected) const {
  return taken_ == 0 ? 1 : static_cast<double>(done_) / std::max(taken_, expected);
}

void HitIntake::take_count(uint64_t number) {
  if (number == 0) return;
  if (!planned_.query.count_only)
    throw ScannerError("it counted hits where it was asked to list them");
  if (planned_.count_by != CountBy::kNothing)
    throw ScannerError("it counted hits without their keys");
  if (sink_.count_by_keys) return pass_on(CountsByKey{{keys_.first, number}});
  sink_.count(number);
}

void HitIntake::pass_on(const CountsByKey& counts) const {
  for (const auto& [key, number] : counts) {
    if (key < keys_.first || key > keys_.last ||
        (count_by_ == CountBy::kSeed && !planned_.query.seeds.contains(key)))
      throw ScannerError(fmt::format("it counted hits under the {} {}, which none can have",
                                     count_by_text(count_by_), key));
    if (count_by_ == CountBy::kStencil)
      sink_.count_by_keys({{planned_.first_stencil + key, number}});
  }
  if (count_by_ != CountBy::kStencil) sink_.count_by_keys(counts);
}

void HitIntake::pass_on(std::vector<Hit> reported) {
  const std::span<Hit> hits = verifier_.admit(reported);
  if (!sink_.keeps_all && !sink_.takes_repeats) admitted_.add(rows_of(hits));
  if (sink_.count) return sink_.count(hits.size());
  if (sink_.count_by_keys) {
    CountsByKey counts;
    for (const Hit& hit : hits) ++counts[count_key(count_by_, hit)];
    return pass_on(counts);
  }
  for (Hit& hit : hits) hit.stencil += planned_.first_stencil;
  sink_.take(hits);
}

void HitIntake::finish(const Context& context) {
  tasks_->wait([this] { beat(); });
  admitted_.finish();
  reject_repeats(admitted_, *tasks_, rejected_, context);
}

std::vector<std::vector<Hit>> promising_first(std::vector<Hit> hits) {
  constexpr size_t kMost = 512;
  std::vector<std::vector<Hit>> groups;
  for (const HitCluster& cluster : clusters_of(hits)) {
    std::ranges::sort(cluster.hits, std::greater(), &Hit::score);
    for (std::span<Hit> rest = cluster.hits; !rest.empty();
         rest = rest.subspan(groups.back().size()))
      groups.emplace_back(rest.begin(), rest.begin() + std::min(rest.size(), kMost));
  }
  std::ranges::stable_sort(groups, std::greater(), [](const auto& some) { return some[0].score; });
  return groups;
}

void reject_repeats(const SortedRows& rows, Tasks& tasks, RejectedHits& rejected,
                    const Context& context) {
  const auto has_repeats = std::make_shared<std::vector<uint8_t>>(rows.slices());

  for (size_t index = 0; index < rows.slices(); ++index) {
    if (index > 0) check_interrupt(context);
    const auto look = [&rows, has_repeats, index] {
      (*has_repeats)[index] = !rows.repeats_in(index).empty();
    };
    rows.slices() > 1 ? tasks.add(look) : look();
  }
  tasks.wait();
  for (size_t index = 0; index < rows.slices(); ++index) {
    if (!(*has_repeats)[index]) continue;
    check_interrupt(context);
    for (const Row& row : rows.repeats_in(index))
      rejected.add({row.seed, row.x, row.z, row.score, row.stencil}, "twice");
  }
}

}  // namespace slimelab::host
