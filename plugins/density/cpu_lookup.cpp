// A lane is the byte of one block. A whole block costs a bound one addition, and a nibble on the
// rim a look-up and an addition.
#include "density/cpu_lookup.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "density/cpu_lookup.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::density::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

using ByteTag = hn::ScalableTag<uint8_t>;
using Bytes = hn::Vec<ByteTag>;

constexpr uint32_t kLanes = hn::MaxLanes(ByteTag());

/// The vectors of a row that are summed together, and so share the loading of a table.
constexpr uint32_t kVectors = 4;
static_assert(kPitch % (kVectors * kLanes) == 0);

bool sums_by_tables() {
  return true;
}

/// `upper` and `lower` each hold two rows of the blocks.
HWY_INLINE void store_blocks(Bytes upper, Bytes lower, Bytes table, BlockRow& row, size_t column) {
  const ByteTag tag;
  const Bytes low = hn::Set(tag, 0x0F);
  const Bytes nibbles[] = {hn::And(upper, low), hn::ShiftRight<4>(upper), hn::And(lower, low),
                           hn::ShiftRight<4>(lower)};
  Bytes whole = hn::Zero(tag);
  for (uint32_t dz = 0; dz < kBlockSide; ++dz) {
    hn::Store(nibbles[dz], tag, &row.nibbles[dz][column]);
    whole = hn::Add(whole, hn::TableLookupBytes(table, nibbles[dz]));
  }
  hn::Store(whole, tag, &row.whole[column]);
}

void split_rows(const TableBound& bound, const uint32_t* words, uint32_t rows, uint32_t columns,
                BlockRow* blocks) {
  const ByteTag tag;
  const Bytes table = hn::LoadDup128(tag, bound.whole_table.data());
  for (uint32_t row = 0; row < rows; ++row, words += kPitch, blocks += kBlocksPerWord) {
    for (size_t column = 0; column < columns; column += kLanes) {
      Bytes first, second, third, fourth;
      hn::LoadInterleaved4(tag, reinterpret_cast<const uint8_t*>(words + column), first, second,
                           third, fourth);
      store_blocks(first, second, table, blocks[0], column);
      store_blocks(third, fourth, table, blocks[1], column);
    }
  }
}

/// The sums for kVectors vectors of blocks in each of two rows.
struct Sums {
  Bytes north[kVectors], south[kVectors];

  HWY_INLINE Sums() {
    for (uint32_t i = 0; i < kVectors; ++i) north[i] = south[i] = hn::Zero(ByteTag());
  }

  /// Adds what `worth` makes of each block's byte.
  HWY_INLINE void add(const uint8_t* bytes, auto worth) {
    for (uint32_t i = 0; i < kVectors; ++i, bytes += kLanes) {
      north[i] = hn::SaturatedAdd(north[i], worth(hn::LoadU(ByteTag(), bytes)));
      south[i] = hn::SaturatedAdd(south[i], worth(hn::LoadU(ByteTag(), bytes + sizeof(BlockRow))));
    }
  }
};

/// Writes a bit for each lane, from that of `column` on: whether its sum lies in the range.
HWY_INLINE void mark(Bytes sums, TableBound::Range range, uint64_t* bits, size_t column) {
  const ByteTag tag;
  const Bytes nearest = hn::Clamp(sums, hn::Set(tag, range.lowest), hn::Set(tag, range.highest));
  hn::StoreMaskBits(tag, hn::Eq(sums, nearest), reinterpret_cast<uint8_t*>(bits) + column / 8);
}

Passed sum_tables(const TableBound& bound, const BlockRow* rows, uint32_t columns) {
  const ByteTag tag;
  Passed passed;
  for (size_t column = 0; column < columns; column += kVectors * kLanes) {
    const uint8_t* bytes = reinterpret_cast<const uint8_t*>(rows) + column;
    Sums sums;
    HWY_UNROLL(4)
    for (const uint32_t offset : bound.wholes) {
      sums.add(bytes + offset, [](Bytes whole) HWY_ATTR { return whole; });
    }
    HWY_UNROLL(4)
    for (const TableBound::Lookup& lookup : bound.lookups) {
      const Bytes table = hn::LoadDup128(tag, lookup.table.data());
      sums.add(bytes + lookup.offset,
               [&](Bytes nibbles) HWY_ATTR { return hn::TableLookupBytes(table, nibbles); });
    }
    for (uint32_t i = 0; i < kVectors; ++i) {
      mark(sums.north[i], bound.passing, passed.north, column + i * kLanes);
      mark(sums.south[i], bound.passing, passed.south, column + i * kLanes);
    }
  }
  return passed;
}

#else

bool sums_by_tables() {
  return false;
}

void split_rows(const TableBound&, const uint32_t*, uint32_t, uint32_t, BlockRow*) {}

Passed sum_tables(const TableBound&, const BlockRow*, uint32_t) {
  return {};
}

#endif

}  // namespace slimelab::density::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::density {

HWY_EXPORT(sums_by_tables);
HWY_EXPORT(split_rows);
HWY_EXPORT(sum_tables);

bool sums_by_tables() {
  return HWY_DYNAMIC_DISPATCH(sums_by_tables)();
}

void split_rows(const TableBound& bound, const uint32_t* words, uint32_t rows, uint32_t columns,
                BlockRow* blocks) {
  HWY_DYNAMIC_DISPATCH(split_rows)(bound, words, rows, columns, blocks);
}

Passed sum_tables(const TableBound& bound, const BlockRow* rows, uint32_t columns) {
  return HWY_DYNAMIC_DISPATCH(sum_tables)(bound, rows, columns);
}

}  // namespace slimelab::density
#endif
