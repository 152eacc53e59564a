// The ring scores of a world as parity alone predicts them: parity SEED
//
// Only a chunk with an even first draw can be slime, and one in five of those is. Parities repeat
// every 2^17 chunks, or are all flipped. So this counts the even chunks under the ring at all 2^34
// places, and takes a score to be binomial in that number.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "slimelab/rule.hpp"

constexpr int kPeriod = 1 << 17, kReach = 8, kSide = 2 * kReach + 1, kCells = 192;
constexpr double kPositions = 3749998.0 * 3749998.0;  // in a world

/// The even chunks before each x of a row, modulo 256.
std::vector<uint8_t> running_sums(int64_t seed, int z) {
  std::vector<uint8_t> sums(kPeriod + kSide + 1);
  for (int x = 0; x < kPeriod + kSide; ++x)
    sums[x + 1] = slimelab::first_draw(slimelab::chunk_state(seed, x, z)) % 2 == 0;
  for (size_t x = 1; x < sums.size(); ++x) sums[x] += sums[x - 1];
  return sums;
}

std::array<double, kCells + 1> share_by_even_chunks(int64_t seed) {
  std::array<uint64_t, kCells + 1> places{};
  std::vector<std::vector<uint8_t>> rows;
  for (int z = 0; z < kPeriod + kSide - 1; ++z) {
    rows.push_back(running_sums(seed, z));
    if (rows.size() < kSide) continue;
    std::vector<uint8_t> even(kPeriod);
    const auto add = [&](int dz, int reach, int sign) {
      const uint8_t* middle = rows[kReach + dz].data() + kReach;
      uint8_t* __restrict sum = even.data();
      for (int x = 0; x < kPeriod; ++x)
        sum[x] += sign * (middle[x + reach + 1] - middle[x - reach]);
    };
    for (int dz = -kReach; dz <= kReach; ++dz) add(dz, std::sqrt(kReach * kReach - dz * dz), 1);
    for (int dz = -1; dz <= 1; ++dz) add(dz, 1 - dz * dz, -1);  // the hole
    for (const uint8_t number : even) ++places[number];
    rows.erase(rows.begin());
  }
  std::array<double, kCells + 1> shares{};
  for (int even = 0; even <= kCells; ++even)
    shares[even] = (places[even] + places[kCells - even]) / 0x1p35;
  return shares;
}

double binomial(int n, int k, double p) {
  return std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                  k * std::log(p) + (n - k) * std::log1p(-p));
}

int main(int /*count*/, char** words) {
  const auto shares = share_by_even_chunks(std::atoll(words[1]));
  std::puts("score,expected");
  for (int score = 45; score <= 64; ++score) {
    double chance = 0;
    for (int even = score; even <= kCells; ++even)
      chance += shares[even] * binomial(even, score, 0.2);
    std::printf("%d,%.6g\n", score, chance * kPositions);
  }
}
