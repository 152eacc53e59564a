// The way of hits from the intake to their text, on several threads.
#include "answer/sorter.hpp"

#include <atomic>
#include <random>
#include <sstream>

#include "answer/packed_hits.hpp"
#include "os/facilities.hpp"
#include "present/row_writer.hpp"
#include "support/catch.hpp"
#include "support/fakes.hpp"

namespace slimelab::test::sorter_test {
namespace {

template <class T>
void check_sorting(size_t count, T different, size_t run_length = 4096) {
  std::mt19937_64 random(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() % different);
  Sorter<T, std::less<>> sorter(machine_facilities(), {}, run_length);
  const auto tasks = machine_facilities().tasks(4);
  for (size_t first = 0; first < count; first += 700)
    tasks->add([&, first] {
      sorter.add(std::span(values).subspan(first, std::min<size_t>(700, count - first)));
    });
  tasks->wait();
  sorter.finish();

  std::vector<T> sorted;
  size_t repeats = 0;
  size_t largest = 0;
  for (size_t index = 0; index < sorter.slices(); ++index) {
    const std::vector<T> slice = sorter.slice(index);
    REQUIRE(!slice.empty());
    sorted.insert(sorted.end(), slice.begin(), slice.end());
    repeats += sorter.repeats_in(index).size();
    largest = std::max(largest, slice.size());
  }
  std::sort(values.begin(), values.end());
  CHECK((sorted == values));
  CHECK(repeats == static_cast<size_t>(values.end() - std::unique(values.begin(), values.end())));
  CHECK(largest <= std::min<size_t>(run_length, 1 << 14));
}

}  // namespace

TEST_CASE("the sorter sorts on disk as in memory, and no flood of one value swells a slice",
          "[threads]") {
  const size_t count = GENERATE(0, 5, 1023, 1024, 4096, 5000, 50'000);
  const uint32_t different = GENERATE(1, 30'000, UINT32_MAX);
  check_sorting<uint32_t>(count, different);
  check_sorting<uint64_t>(count, different);
  check_sorting<uint64_t>(count, different, 1 << 20);
}

TEST_CASE("packed rows keep their order and every field, up to 63 bits", "[threads]") {
  const std::vector<Stencil> stencils{{1, 1, {{0, 0, -3}}, -3},
                                      {1, 1, {{0, 0, 4}}, 2}};  // 1 + 3 bits
  const Region region{INT32_MIN, INT32_MAX - 1023, 1 << 19, 1024};
  const auto seeds = [](int64_t last) { return Seeds({{-5, -5}, {last, last}}); };
  const int64_t last = (1 << 30) - 6;
  CHECK(!RowPacking::of(seeds(last + 1), region, stencils));
  CHECK(!RowPacking::of(Seeds({{INT64_MIN, INT64_MIN}, {INT64_MAX, INT64_MAX}}), {0, 0, 1, 1},
                        stencils));
  const RowPacking packing = RowPacking::of(seeds(last), region, stencils).value();

  std::optional<uint64_t> previous;
  for (const int64_t seed : {int64_t{-5}, last}) {
    for (const int32_t x : {INT32_MIN, INT32_MIN + (1 << 19) - 1}) {
      for (const int32_t z : {INT32_MAX - 1023, INT32_MAX}) {
        for (const Row row :
             {Row{seed, x, z, 0, 0}, Row{seed, x, z, -3, 1}, Row{seed, x, z, 4, 1}}) {
          CHECK(packing.unpack(packing.pack(row)) == row);
          CHECK(previous < packing.pack(row));
          previous = packing.pack(row);
        }
      }
    }
  }
}

TEST_CASE("a journal gives back any hits, and needs few bytes for neighbours") {
  std::mt19937_64 random(4);
  for (int bits = 0; bits < 64; ++bits) {
    std::vector<Hit> hits(random() % 50);
    const auto number = [&] { return static_cast<int64_t>(random()) >> bits; };
    for (Hit& hit : hits) {
      hit = {number(), static_cast<int32_t>(number()), static_cast<int32_t>(number()),
             static_cast<int32_t>(number()), static_cast<uint32_t>(number())};
    }
    const std::string bytes = PackedHits(hits).bytes();
    const PackedHits read = PackedHits::of_bytes(bytes).value();
    CHECK((read.unpacked() == hits));
    const size_t half = hits.size() / 2;
    CHECK(std::ranges::equal(read.unpacked(half, half), std::span(hits).subspan(half, half)));
    CHECK(!PackedHits::of_bytes(bytes + '\0'));
    CHECK(!PackedHits::of_bytes(bytes.substr(0, bytes.size() - 1)));
  }
  const std::vector<Hit> close =
      reference::hits({Seeds(1), {-100, -100, 200, 200}, {{1, 1, {{0, 0, 1}}, 1}}});
  CHECK(PackedHits(close).bytes().size() < 2 * close.size() + 50);
}

TEST_CASE("any stretch of a long answer is written in order", "[threads]") {
  const Question question = case_of("{seed: 1, pattern: '#', radius: 999}").question;
  Answer answer(question, machine_facilities());
  std::vector<Row> rows(70'000);
  for (int32_t i = 0; i < 70'000; ++i) rows[i] = {1, i / 1000, i % 1000 - 500, 1};
  answer.add(std::vector(rows.rbegin(), rows.rend()));
  answer.finish();
  REQUIRE(answer.rows().slices() > 4);

  const RowFormat format = csv_format(1, question);
  const auto [first, end] = GENERATE(
      table<size_t, size_t>({{0, 70'000}, {1, 70'000}, {20'000, 70'000}, {3, 40'000}, {9, 9}}));
  fmt::memory_buffer wanted;
  format(std::span(rows).subspan(first, end - first), wanted);
  for (const uint32_t threads : {1, 2}) {
    std::ostringstream out;
    write_rows(out, {answer, threads, first, end}, format, {});
    CHECK((out.str() == to_string(wanted)));
  }
}

TEST_CASE("a task group runs each task once, and passes on what one throws", "[threads]") {
  std::atomic<int> sum = 0;
  const auto tasks = machine_facilities().tasks(GENERATE(1, 2, 8));
  for (int i = 1; i <= 1000; ++i) tasks->add([&sum, i] { sum += i; });
  tasks->wait();
  CHECK(sum == 500'500);
  const auto fail = [&] {
    tasks->add([] { throw BadInput("the disk is full"); });
    tasks->wait();
  };
  CHECK_THROWS_AS(fail(), BadInput);
}

}  // namespace slimelab::test::sorter_test
