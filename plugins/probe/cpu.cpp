// Probing on the CPU. The lanes of a vector are rows of probes, so a test is two additions and the
// filter. Leads are packed into a list and packed again after each round of steps, which keeps
// every lane busy and leaves no branch that depends on a chunk.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probe/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <array>
#include <bit>
#include <memory>
#include <span>

#include "probe/filter-inl.hpp"
#include "probe/workspace.hpp"
#include "slimelab/plugin.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::probe::HWY_NAMESPACE {

constexpr Tag kTag;

#if HWY_MAX_BYTES > 32

/// Writes a whole vector, the chosen lanes first. CompressStore is many times slower on Zen 4.
HWY_INLINE void store_chosen(Vector values, hn::Mask<Tag> chosen, uint32_t* to) {
  hn::StoreU(hn::Compress(values, chosen), kTag, to);
}

#else  // Highway 1.0's Compress has a table here, which GCC copies to the stack for each call.

/// For each choice of eight lanes, the chosen ones in order.
alignas(32) constexpr auto kChosenLanes = [] {
  std::array<std::array<int32_t, 8>, 256> table{};
  for (uint32_t choice = 0; choice < table.size(); ++choice) {
    for (uint32_t i = 0, left = choice; left != 0; ++i, left &= left - 1) {
      table[choice][i] = std::countr_zero(left);
    }
  }
  return table;
}();

HWY_INLINE void store_chosen(Vector values, hn::Mask<Tag> chosen, uint32_t* to) {
  uint8_t choice[8] = {};
  hn::StoreMaskBits(kTag, chosen, choice);
  const auto lanes = hn::SetTableIndices(kTag, kChosenLanes[choice[0]].data());
  hn::StoreU(hn::TableLookupLanes(values, lanes), kTag, to);
}

#endif

HWY_INLINE Vector gather(const Rows::Words& words, Vector row) {
  return hn::GatherIndex(kTag, words.data(), hn::BitCast(hn::RebindToSigned<Tag>(), row));
}

void compute_row_terms(Rows& rows) {
  for (uint32_t i = 0; i < rows.size; i += hn::Lanes(kTag)) {
    Vector low = hn::Load(kTag, &rows.seed_low[i]);
    Vector high = hn::Load(kTag, &rows.seed_high[i]);
    add_z_term(hn::Load(kTag, &rows.z[i]), low, high);
    hn::Store(low, kTag, &rows.low[i]);
    hn::Store(high, kTag, &rows.high[i]);
  }
}

void find_leads(Workspace& space, Salt salt) {
  const Rows& rows = space.rows;
  const uint32_t row_count = rows.size;
  uint32_t* next = space.leads.position.data();
  for (uint32_t column = 0; column < space.columns; ++column) {
    const uint64_t term = x_term(space.x0 + column * space.step_x);
    const Vector low = all(term & 0xFFFF);
    const Vector high = all(term >> 16);
    const Vector end = all((column << Rows::kBits) + row_count);
    Vector position = hn::Iota(kTag, column << Rows::kBits);
    for (uint32_t i = 0; i < row_count; i += hn::Lanes(kTag)) {
      const auto slime = may_be_slime(hn::Add(low, hn::Load(kTag, &rows.low[i])),
                                      hn::Add(high, hn::Load(kTag, &rows.high[i])), salt);
      const auto leads = hn::And(slime, hn::Lt(position, end));
      store_chosen(position, leads, next);
      next += hn::CountTrue(kTag, leads);
      position = hn::Add(position, all(hn::Lanes(kTag)));
    }
  }
  space.leads.size = next - space.leads.position.data();
}

/// Takes one round of steps with every lead, and keeps those that still have a candidate.
void follow_leads(Workspace& space, std::span<const Step> round, Salt salt) {
  Leads& leads = space.leads;
  const uint32_t size = leads.size;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < size; i += hn::Lanes(kTag)) {
    const Vector position = hn::Load(kTag, &leads.position[i]);
    const Vector row = hn::And(position, all(Rows::kCapacity - 1));
    const Vector x =
        mul_add(hn::ShiftRight<Rows::kBits>(position), all(space.step_x), all(space.x0));
    const Vector z = gather(space.rows.z, row);
    const Vector seed_low = gather(space.rows.seed_low, row);
    const Vector seed_high = gather(space.rows.seed_high, row);
    Vector alive = hn::IfThenElseZero(hn::FirstN(kTag, size - i), hn::Load(kTag, &leads.alive[i]));
    for (const Step& step : round) {
      Vector low = seed_low;
      Vector high = seed_high;
      add_x_term(hn::Add(x, all(step.dx)), low, high);
      add_z_term(hn::Add(z, all(step.dz)), low, high);
      alive =
          hn::AndNot(hn::IfThenZeroElse(may_be_slime(low, high, salt), all(step.needed_by)), alive);
    }
    const auto survivors = hn::Gt(alive, hn::Zero(kTag));
    store_chosen(position, survivors, &leads.position[kept]);
    store_chosen(alive, survivors, &leads.alive[kept]);
    kept += hn::CountTrue(kTag, survivors);
  }
  leads.size = kept;
}

/// Reports the hits whose probe lies in one of the workspace's rows, and empties those.
void scan_rows(Workspace& space, const Grid& grid, uint32_t phase, const Strategy& strategy,
               const Verifier& verifier, Tally& tally) {
  const Rows& rows = space.rows;
  Leads& leads = space.leads;
  compute_row_terms(space.rows);
  const uint32_t most_columns = Leads::kCapacity / rows.size;
  for (uint32_t column = 0; column < grid.columns; column += most_columns) {
    space.x0 = grid.x(phase, column);
    space.step_x = grid.step_x;
    space.columns = std::min(most_columns, grid.columns - column);
    find_leads(space, verifier.matcher.salt);
    std::fill_n(leads.alive.begin(), leads.size, strategy.all_candidates());
    for (size_t i = 0; i < strategy.steps.size() && leads.size != 0; i += kStepsPerRound) {
      follow_leads(space, {&strategy.steps[i], kStepsPerRound}, verifier.matcher.salt);
    }
    for (uint32_t i = 0; i < leads.size; ++i) {
      const uint32_t row = leads.position[i] % Rows::kCapacity;
      const uint32_t x = space.x0 + (leads.position[i] >> Rows::kBits) * space.step_x;
      verifier.verify(rows.seed[row], x, rows.z[row], leads.alive[i], tally);
    }
  }
  space.rows.size = 0;
}

}  // namespace slimelab::probe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::probe {

HWY_EXPORT(scan_rows);

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    return plan_for(query, kCpuPrices);
  }

  void prepare(const Query& query, const Options& /*options*/) {
    strategy_ = Strategy(query);
    tiling_ = tiling_for(query, strategy_, kCpuPrices);
    cells_ = slime_cells_first(query.stencil());
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Piece piece = tiling_[part.index];
    const Grid grid = strategy_.grid(piece.region);
    const Verifier verifier{view_of(strategy_.candidates),
                            {view_of(cells_), part.threshold(), query.salt()},
                            piece.region};
    Tally tally(sink);
    Rows& rows = space_->rows;
    for (uint32_t phase = 0; phase < grid.phases; ++phase) {
      const auto scan = [&] {
        HWY_DYNAMIC_DISPATCH(scan_rows)(*space_, grid, phase, strategy_, verifier, tally);
      };
      for (uint64_t i = 0; i < piece.seed_count; ++i) {
        const int64_t seed = query.seeds[piece.first_seed + i];
        for (uint32_t row = 0; row < grid.rows; ++row) {
          rows.push(seed, grid.z(phase, row));
          if (rows.size == Rows::kCapacity) scan();
        }
      }
      if (rows.size != 0) scan();
    }
    tally.finish();
  }

 private:
  Strategy strategy_;
  Tiling tiling_;
  std::vector<Cell> cells_;
  std::unique_ptr<Workspace> space_ = std::make_unique<Workspace>();
};

}  // namespace slimelab::probe

SLIMELAB_PLUGIN(slimelab::probe::Cpu)
#endif
