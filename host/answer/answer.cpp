#include "answer/answer.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <bit>

namespace slimelab::host {

// Records hold digests of these very bytes.
static_assert(sizeof(Row) == 24 && std::has_unique_object_representations_v<Row> &&
              std::endian::native == std::endian::little);

void Digest::add(const Row& row) {
  const XXH128_hash_t hash = XXH3_128bits(&row, sizeof row);
  sums_[0] += hash.high64;
  sums_[1] += hash.low64;
}

std::string Digest::text() const {
  return fmt::format("{:016x}{:016x}", sums_[0], sums_[1]);
}

void Answer::add(const Row& row) {
  digest_.add(row);
  ++count_;
  rows_.add(row);
}

std::vector<Row> Answer::first(size_t most) const {
  std::vector<Row> rows;
  for (auto reader = read(); rows.size() < most;) {
    const auto row = reader.next();
    if (!row) break;
    rows.push_back(*row);
  }
  return rows;
}

}  // namespace slimelab::host
