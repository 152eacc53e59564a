// Probing on the GPU. A lane is a row of probes, and the warp shares the terms of 32 columns, so a
// test is one addition and the filter. Only a tenth of the probes are leads. They go on a stack
// that the warp shares and come off it 32 at a time, so that no lane waits for a lucky one.
#include "probe/probe.hpp"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/thread_sink.cuh"
#include "slimelab/cuda/warp.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::probe {

using cuda::kWarpSize;  // a block is one warp

/// The kernel's arguments. Its unit of work is 32 rows by `span` columns of one phase. Rows are
/// counted through all seeds, so that even a tiny region fills the warps.
struct Launch {
  Grid grid;
  View<SeedRun> seeds;
  uint64_t first_seed, rows;
  uint32_t span, spans;
  uint64_t units;
  View<Step> steps;
  uint32_t all_candidates;
  Verifier verifier;
};

struct Lead {
  int64_t seed;
  uint32_t x, z;
  uint32_t alive;  ///< one bit for each candidate
  uint32_t steps_taken;
};

/// Passes a first draw that is a multiple of ten and any that is redrawn, so it misses no slime.
/// `raised` is the state times 2^16, which leaves twice the draw in the high word of the product.
__device__ bool may_be_slime(uint64_t raised, Salt salt) {
  constexpr auto kInverseOfFive = static_cast<uint32_t>(inverse_of(5));
  constexpr uint32_t kMultiplesOfTwenty = UINT32_MAX / 20 + 1;  // as in is_multiple_of_ten()
  const uint64_t value = (raised ^ salt.scramble << 16) * kMultiplier + (kIncrement << 16);
  const uint32_t doubled = static_cast<uint32_t>(value >> 32) & ~1U;
  const uint32_t fifth = doubled * kInverseOfFive;
  return __funnelshift_r(fifth, fifth, 2) < kMultiplesOfTwenty || doubled >= 2 * kFirstRedrawn;
}

/// The leads that a warp has yet to follow. All its lanes make every call together.
class Leads {
 public:
  __device__ Leads(const Launch& launch, Lead* stack, cuda::ThreadSink& sink)
      : launch_(launch), stack_(stack), sink_(sink) {}

  __device__ void push(bool is_lead, const Lead& lead) {
    const cuda::Vote vote(is_lead);
    if (is_lead) stack_[size_ + vote.rank(threadIdx.x)] = lead;
    size_ += vote.count();
  }

  __device__ void follow_until_fewer_than(uint32_t limit) {
    while (size_ >= limit) {
      Lead lead = pop();
      if (lead.alive != 0 && launch_.steps.size != 0) take_round(lead);
      const bool is_done = lead.steps_taken == launch_.steps.size;
      if (is_done) launch_.verifier.verify(lead.seed, lead.x, lead.z, lead.alive, sink_);
      push(lead.alive != 0 && !is_done, lead);
    }
  }

 private:
  /// A lead for each lane. Where they run out, it has no candidates.
  __device__ Lead pop() {
    const uint32_t taken = size_ < kWarpSize ? size_ : kWarpSize;
    size_ -= taken;
    __syncwarp();
    const Lead lead = threadIdx.x < taken ? stack_[size_ + threadIdx.x] : Lead{};
    __syncwarp();
    return lead;
  }

  __device__ void take_round(Lead& lead) const {
    const Step* round = &launch_.steps[lead.steps_taken];
#pragma unroll
    for (uint32_t i = 0; i < kStepsPerRound; ++i) {
      const Step step = round[i];
      const uint64_t state = chunk_state(lead.seed, lead.x + step.dx, lead.z + step.dz);
      if (!may_be_slime(state << 16, launch_.verifier.matcher.salt)) lead.alive &= ~step.needed_by;
    }
    lead.steps_taken += kStepsPerRound;
  }

  const Launch& launch_;
  Lead* stack_;
  cuda::ThreadSink& sink_;
  uint32_t size_ = 0;
};

/// One bit for each of up to 32 columns, set where this row's probe may be slime.
__device__ uint32_t probe_columns(uint64_t row_term, const uint64_t* column_terms, uint32_t columns,
                                  Salt salt) {
  uint32_t found = 0;
#pragma unroll
  for (uint32_t i = 0; i < kWarpSize; ++i) {
    if (i % 4 == 0 && i >= columns) break;
    if (may_be_slime(row_term + column_terms[i], salt)) found |= 1U << i;
  }
  return columns < kWarpSize ? found & ((1U << columns) - 1) : found;
}

__device__ void scan_unit(const Launch& launch, uint64_t unit, Leads& leads) {
  __shared__ __align__(16) uint64_t column_terms[kWarpSize];
  const uint32_t lane = threadIdx.x;
  const Grid& grid = launch.grid;
  const uint32_t first = unit % launch.spans * launch.span;
  const uint32_t end = first + launch.span < grid.columns ? first + launch.span : grid.columns;
  const uint32_t phase = unit / launch.spans % grid.phases;
  const uint64_t row = unit / launch.spans / grid.phases * kWarpSize + lane;
  const bool has_row = row < launch.rows;

  const int64_t seed = seed_at(launch.seeds, launch.first_seed + (has_row ? row / grid.rows : 0));
  const uint32_t z = grid.z(phase, row % grid.rows);
  const uint64_t row_term = (static_cast<uint64_t>(seed) + z_term(z)) << 16;
  uint32_t x = grid.x(phase, first);
  for (uint32_t column = first; column < end; column += kWarpSize, x += kWarpSize * grid.step_x) {
    __syncwarp();
    column_terms[lane] = x_term(x + lane * grid.step_x) << 16;
    __syncwarp();
    uint32_t found =
        probe_columns(row_term, column_terms, end - column, launch.verifier.matcher.salt);
    if (!has_row) found = 0;
    for (; __any_sync(cuda::kWholeWarp, found != 0); found &= found - 1) {
      const uint32_t lead_x = x + (__ffs(found) - 1) * grid.step_x;
      leads.push(found != 0, {seed, lead_x, z, launch.all_candidates, 0});
      leads.follow_until_fewer_than(kWarpSize);
    }
  }
}

__global__ void __launch_bounds__(kWarpSize) scan(Launch launch, cuda::HitWriter out) {
  __shared__ Lead stack[2 * kWarpSize];
  cuda::ThreadSink sink(out);
  Leads leads(launch, stack, sink);
  for (uint64_t unit = blockIdx.x; unit < launch.units; unit += gridDim.x)
    scan_unit(launch, unit, leads);
  leads.follow_until_fewer_than(1);
  sink.finish();
}

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    Plan made = plan_for(query, kCudaPrices);
    made.seconds += cuda::transfer_seconds(query, made.parts);
    return made;
  }

  void prepare(const Query& query, const Options& options) {
    strategy_ = Strategy(query);
    salt_ = query.salt();
    tiling_ = tiling_for(query, strategy_, kCudaPrices);
    seconds_per_anchor_ = seconds_for(query, strategy_, kCudaPrices) / query.anchors();
    seeds_.upload(query.seeds.runs());
    steps_.upload(strategy_.steps);
    candidates_.upload(strategy_.candidates);
    cells_.upload(slime_cells_first(query.stencil()));
    hits_.prepare(options);
    pacer_.prepare(query, options);
    most_blocks_ = 8 * cuda::resident_blocks(scan, kWarpSize);
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    pacer_.cut(tiling_[part.index], seconds_per_anchor_, [&](const Piece& slice) {
      const Launch launch = launch_for(slice, part.threshold());
      const uint64_t blocks = std::min(launch.units, most_blocks_);
      return hits_.collect(sink,
                           [&](cuda::HitWriter out) { scan<<<blocks, kWarpSize>>>(launch, out); });
    });
  }

 private:
  /// Spans are long where there is work to spare, since a unit takes a while to start.
  Launch launch_for(const Piece& piece, int32_t score) const {
    const Grid grid = strategy_.grid(piece.region);
    const uint64_t rows = piece.seed_count * grid.rows;
    const uint64_t bands = ceil_div<uint64_t>(rows, kWarpSize) * grid.phases;
    const uint64_t squares = bands * ceil_div(grid.columns, kWarpSize);
    const uint32_t span = kWarpSize * std::clamp<uint64_t>(squares / most_blocks_, 1, 32);
    const uint32_t spans = ceil_div(grid.columns, span);
    return {.grid = grid,
            .seeds = seeds_.view(),
            .first_seed = piece.first_seed,
            .rows = rows,
            .span = span,
            .spans = spans,
            .units = bands * spans,
            .steps = steps_.view(),
            .all_candidates = strategy_.all_candidates(),
            .verifier = {candidates_.view(), {cells_.view(), score, salt_}, piece.region}};
  }

  Strategy strategy_;
  Salt salt_;
  Tiling tiling_;
  double seconds_per_anchor_ = 0;
  cuda::Buffer<SeedRun> seeds_;
  cuda::Buffer<Step> steps_;
  cuda::Buffer<Cell> candidates_, cells_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
  uint64_t most_blocks_ = 1;
};

}  // namespace slimelab::probe

SLIMELAB_PLUGIN(slimelab::probe::Cuda)
