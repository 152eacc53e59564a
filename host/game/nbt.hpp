// NBT, the game's binary trees, as Java Edition has them. Bedrock's are little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace slimelab::host {

/// The game wraps its files in gzip.
std::string gzip(std::string_view bytes);

/// Throws BadInput for damage, or for more than `limit` bytes.
std::string gunzip(std::string_view packed, size_t limit);

struct Tag {
  enum Type : uint8_t {
    kEnd,
    kByte,
    kShort,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kBytes,
    kString,
    kList,
    kCompound,
    kInts,
    kLongs
  };

  Type type = kEnd;
  std::string name{};
  int64_t integer = 0;
  double real = 0;
  std::string text{};        ///< of a string, or the bytes of an array
  std::vector<Tag> items{};  ///< of a list or a compound

  bool is_integer() const { return type >= kByte && type <= kLong; }

  /// Down through compounds. One of the type kEnd stands for a tag that is not there.
  const Tag& at(std::initializer_list<std::string_view> path) const;

  /// Those of a list or an array of ints; none for any other tag.
  std::vector<double> numbers() const;
};

/// Reads a file's root, gzipped or not. Throws BadInput with the cause.
Tag read_nbt(std::string_view file, std::endian order = std::endian::big);

/// A gzipped file. A list has items of one type, and an empty one is of compounds.
std::string write_nbt(const Tag& root);

}  // namespace slimelab::host
