#include "answer/answer.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <bit>

namespace slimelab::host {

// Records hold digests of these very bytes.
static_assert(sizeof(Row) == 24 && std::has_unique_object_representations_v<Row> &&
              std::endian::native == std::endian::little);

void Answer::add(const Row& row) {
  const XXH128_hash_t hash = XXH3_128bits(&row, sizeof row);
  digest_[0] += hash.high64;
  digest_[1] += hash.low64;
  ++count_;
  rows_.add(row);
}

std::string Answer::digest() const {
  return fmt::format("{:016x}{:016x}", digest_[0], digest_[1]);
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
