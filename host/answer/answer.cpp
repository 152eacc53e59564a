#include "answer/answer.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL  // a row is hashed in a few instructions, once its size is known
#define XXH_FORCE_MEMORY_ACCESS \
  0  // by memcpy: its other reads break the aliasing rules of a new GCC
#include <xxhash.h>

#include <bit>

#include "base/lists.hpp"

namespace slimelab::host {
namespace {

std::optional<RowPacking> packing_for(const Question& question) {
  if (question.ranking().by != Ranking::By::kSeed) return std::nullopt;
  return RowPacking::of(question.seeds, question.region,
                        mapped(question.pattern()->stencils, &NamedStencil::stencil));
}

}  // namespace

// Records hold digests of these very bytes.
constexpr size_t kDigestedBytes = 24;
static_assert(offsetof(Row, block_y) == kDigestedBytes &&
              std::endian::native == std::endian::little);

void Digest::add(const Row& row) {
  const XXH128_hash_t hash = XXH3_128bits(&row, kDigestedBytes);
  sums_[0] += hash.high64;
  sums_[1] += hash.low64;
}

void Digest::add(const Digest& other) {
  sums_[0] += other.sums_[0];
  sums_[1] += other.sums_[1];
}

std::string Digest::text() const {
  return fmt::format("{:016x}{:016x}", sums_[0], sums_[1]);
}

Answer::Answer(const Question& question, Facilities facilities)
    : facilities_(facilities),
      is_frontier_(question.is_frontier()),
      rows_(facilities, question.ranking(), packing_for(question)) {}

void Answer::add(std::span<const Row> rows) {
  Digest digest;
  for (const Row& row : rows) digest.add(row);
  rows_.add(rows);
  const std::scoped_lock lock(mutex_);
  digest_.add(digest);
  count_ += rows.size();
}

void Answer::add_count(uint64_t number) {
  const std::scoped_lock lock(mutex_);
  count_ += number;
}

void Answer::add_counts(const CountsByKey& counts) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, number] : counts) {
    if (number != 0) counts_[key] += number;
    count_ += number;
  }
}

void Answer::finish() {
  rows_.finish();
  if (!counts_.empty()) digest_ = {};
  for (const auto& [key, number] : counts_) digest_.add(row_of(as_hit(key, number)));
}

std::vector<Row> Answer::first(size_t most) const {
  std::vector<Row> rows;
  for (size_t index = 0; index < rows_.slices() && rows.size() < most; ++index) {
    const std::vector<Row> slice = rows_.slice(index);
    rows.insert(rows.end(), slice.begin(),
                slice.begin() + std::min(slice.size(), most - rows.size()));
  }
  return rows;
}

std::optional<Row> Answer::best() const {
  const std::vector<Row> rows = first(is_frontier_ ? SIZE_MAX : 1);
  return rows.empty() ? std::nullopt : std::optional(rows.back());
}

}  // namespace slimelab::host
