// The fast ways to noise, biomes and sums of weights, against the plain ones.
#include "game/biomes.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "search/block_weights.hpp"
#include "support/catch.hpp"
#include "support/subject.hpp"

namespace slimelab::test::biomes_test {
namespace {

using Triple = std::array<double, 3>;

int64_t between(std::mt19937_64& random, int64_t least, int64_t most) {
  return least + static_cast<int64_t>(random() % (most - least + 1));
}

double plain_perlin(const std::array<uint8_t, 256>& order, const Triple& at) {
  const char* signs = "++0 -+0 +-0 --0 +0+ -0+ +0- -0- 0++ 0-+ 0+- 0-- ++0 0-+ -+0 0--";
  const auto corner = [&](std::array<int, 3> step) {
    int64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis)
      hash = order[(hash + static_cast<int64_t>(std::floor(at[axis])) + step[axis]) & 255];
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const char sign = signs[hash % 16 * 4 + axis];
      sum += ((sign == '+') - (sign == '-')) * (at[axis] - std::floor(at[axis]) - step[axis]);
    }
    return sum;
  };
  const auto blend = [&](int axis, double first, double second) {
    const double t = at[axis] - std::floor(at[axis]);
    return first + t * t * t * (t * (6 * t - 15) + 10) * (second - first);
  };
  const auto along_z = [&](int i, int j) { return blend(2, corner({i, j, 0}), corner({i, j, 1})); };
  return blend(0, blend(1, along_z(0, 0), along_z(0, 1)), blend(1, along_z(1, 0), along_z(1, 1)));
}

/// Any river counts as kSurface.
Biome plain_nearest_box(const ClimateColumn& at, int64_t cell_y, GameVersion version) {
  using Range = std::pair<int64_t, int64_t>;
  constexpr Range kAny{-10'000, 10'000}, kTop{0, 0}, kCave{2000, 9000}, kLow{10'000, 10'000};
  const std::tuple<Biome, GameVersion, std::array<Range, 5>> boxes[] = {
      {Biome::kSurface, {1, 18}, {kAny, {-10'500, 10'000}, kAny, kTop, kAny}},
      {Biome::kSurface, {1, 18}, {kAny, {-10'500, 10'000}, kAny, kLow, kAny}},
      {Biome::kMushroomFields, {1, 18}, {kAny, {-12'000, -10'500}, kAny, kTop, kAny}},
      {Biome::kMushroomFields, {1, 18}, {kAny, {-12'000, -10'500}, kAny, kLow, kAny}},
      {Biome::kLushCaves, {1, 18}, {Range{7000, 10'000}, kAny, kAny, kCave, kAny}},
      {Biome::kDripstoneCaves, {1, 18}, {kAny, {8000, 10'000}, kAny, kCave, kAny}},
      {Biome::kSulfurCaves,
       {26, 2},
       {kAny, {-1900, 5500}, {4500, 10'000}, kCave, {-11'000, -8500}}},
      {Biome::kDeepDark, {1, 19}, {kAny, kAny, {-10'000, -3750}, {11'000, 11'000}, kAny}}};
  const std::array numbers = {at.humidity, at.continentalness, at.erosion, at.depth(cell_y),
                              at.weirdness};
  std::pair nearest(INT64_MAX, Biome::kSurface);
  for (const auto& [biome, since, ranges] : boxes) {
    int64_t distance = 0;
    for (size_t i = 0; i < 5; ++i) {
      const int64_t way = numbers[i] - std::clamp(numbers[i], ranges[i].first, ranges[i].second);
      distance += way * way;
    }
    if (version >= since && distance < nearest.first) nearest = {distance, biome};
  }
  return nearest.second;
}

/// The cell whose biome a block of seed 0 has.
std::array<int64_t, 3> plain_cell_of(const std::array<int64_t, 3>& block) {
  constexpr uint64_t kHashedSeed = 0x7A0B81A1F57055AF;
  const auto step = [](uint64_t state, uint64_t value) {
    return state * (state * 6364136223846793005 + 1442695040888963407) + value;
  };
  std::pair<double, std::array<int64_t, 3>> nearest{HUGE_VAL, {}};
  for (int corner = 0; corner < 8; ++corner) {
    std::array<int64_t, 3> cell{};
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = ((block[axis] - 2) >> 2) + (corner >> axis & 1);
    uint64_t state = kHashedSeed;
    for (int i = 0; i < 6; ++i) state = step(state, cell[i % 3]);
    double distance = 0;
    for (int axis = 0; axis < 3; ++axis, state = step(state, kHashedSeed)) {
      const double way = static_cast<double>(block[axis] - 2 - 4 * cell[axis]) / 4 +
                         (static_cast<double>(state >> 24 & 1023) / 1024 - 0.5) * 0.9;
      distance += way * way;
    }
    nearest = std::min(nearest, {distance, cell});
  }
  return nearest.second;
}

}  // namespace

TEST_CASE("Perlin noise in vectors equals the plain one to the last bit") {
  for_each_vector_target([](const std::string& target) {
    std::mt19937_64 random(1);
    const auto unit = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
    for (int round = 0; round < 200; ++round) {
      std::array<uint8_t, 256> order{};
      std::iota(order.begin(), order.end(), 0);
      std::ranges::shuffle(order, random);
      const bool is_whole = round % 10 == 0;  // and so on the lattice
      const Triple offsets = is_whole ? Triple{} : Triple{256 * unit(), 256 * unit(), 256 * unit()};
      const double frequency = is_whole ? 0.5 : std::ldexp(337.0 / 331, -round % 12);
      std::array<Samples, 3> at{};
      for (Samples& axis : at) {
        const auto start = static_cast<double>(between(random, -99, 99) * (1 << round % 27));
        for (double& place : axis) place = start + (is_whole ? between(random, 0, 9) : 6 * unit());
      }
      const size_t count = between(random, 1, 40);
      Samples sums{};
      sums.fill(0.1);
      Perlin(offsets, order).add_to(sums, {at[0], at[1], at[2], count}, frequency, 0.3);
      for (size_t i = 0; i < count; ++i) {
        Triple place{};
        for (int axis = 0; axis < 3; ++axis) place[axis] = at[axis][i] * frequency + offsets[axis];
        CAPTURE(target, round, i);
        REQUIRE(sums[i] == 0.1 + 0.3 * plain_perlin(order, place));
      }
    }
  });
}

TEST_CASE("a column has the biome of the nearest box, and of the earlier one on a tie") {
  std::mt19937_64 random(2);
  const auto noise = [&] { return 500 * between(random, -26, 26); };
  for (int round = 0; round < 20'000; ++round) {
    const ClimateColumn at{noise(), noise(), noise(), noise(), noise(), 0.00376 + 1e-4 * noise()};
    const GameVersion version = std::array<GameVersion, 3>{{{1, 18}, {1, 21}, {26, 2}}}[round % 3];
    const int64_t y = 8 * between(random, -2, 2);
    const Biome biome = BiomeColumn(at, version).at(y);
    CAPTURE(round);
    REQUIRE((biome >= Biome::kRiver ? Biome::kSurface : biome) ==
            plain_nearest_box(at, y, version));
  }
}

TEST_CASE("each block of a layer has the biome of its nearest cell") {
  std::mt19937_64 random(3);
  for (const Terrain& terrain : {Terrain{{1, 18}}, Terrain{{26, 2}}, Terrain{{1, 21}, true}}) {
    Biomes biomes(0, terrain);
    for (int mixed = 0; mixed < 40;) {
      const int64_t x = between(random, -1'875'000, 1'875'000);
      const int64_t z = between(random, -1'875'000, 1'875'000);
      for (int64_t y = between(random, -64, 30), floor = 0; floor < 4; ++floor) {
        y += between(random, -2, 6);
        const Biomes::Layer layer = biomes.layer(x, y, z);
        const bool is_mixed = std::ranges::count(layer, layer[0]) < 256;
        mixed += is_mixed ? 1 : 0;
        for (int64_t block = 0; block < 256; block += is_mixed ? 1 : 85) {
          const auto cell = plain_cell_of({16 * x + block / 16, y, 16 * z + block % 16});
          CAPTURE(terrain.text(), x, y, z, block);
          REQUIRE(layer[block] == biomes.of_cells(std::array{Point{cell[0], cell[2]}}, cell[1])[0]);
        }
      }
    }
  }
}

TEST_CASE("weights add up by block, also beyond 16 bits") {
  for_each_vector_target([](const std::string& target) {
    std::mt19937_64 random(4);
    for (const int64_t heaviest : {1, 256, 8192}) {
      std::vector<int16_t> weights(300 * 256);
      for (size_t i = 0; i < weights.size(); ++i)
        weights[i] = i / 256 % 5 == 0 ? heaviest : between(random, -heaviest / 2, heaviest);
      const BlockWeights fast(weights);
      for (const size_t count : {0, 1, 12, 299}) {
        std::vector<uint16_t> cells(count);
        BlockWeights::Sums sums{};
        for (uint16_t& cell : cells) {
          cell = between(random, 0, 299);
          for (size_t block = 0; block < 256; ++block) sums[block] += weights[256 * cell + block];
        }
        CAPTURE(target, heaviest, count);
        CHECK(fast.sums(cells) == sums);
        CHECK(fast.highest_sum(cells) == std::ranges::max(sums));
      }
    }
  });
}

}  // namespace slimelab::test::biomes_test
