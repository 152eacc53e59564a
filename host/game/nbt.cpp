#include "game/nbt.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#define ZLIB_CONST
#include <zlib.h>

#include "base/files.hpp"

namespace slimelab::host {
namespace {

constexpr int kGzipWindow = 16 + MAX_WBITS;

/// Runs a stream into `room` bytes at once, and returns its status.
int pump(z_stream& stream, int (*step)(z_stream*, int), std::string_view from, std::string& to,
         size_t room) {
  const std::unique_ptr<Bytef[]> memory(new Bytef[room]);
  stream.next_in = reinterpret_cast<const Bytef*>(from.data());
  stream.avail_in = from.size();
  stream.next_out = memory.get();
  stream.avail_out = room;
  const int status = step(&stream, Z_FINISH);
  to.assign(memory.get(), stream.next_out);
  return status;
}

constexpr size_t kLargestNbt = 32 * kMebibyte;
constexpr int kDeepestNbt = 64;
constexpr size_t kMostTags = 1'000'000;
const Tag kNoTag;

/// Of a number, or of an element of an array.
size_t width_of(Tag::Type type) {
  constexpr std::array<size_t, 13> kWidths = {0, 1, 2, 4, 8, 4, 8, 1, 0, 0, 0, 4, 8};
  return kWidths[type];
}

class NbtReader {
 public:
  explicit NbtReader(std::string_view bytes, std::endian order = std::endian::big)
      : left_(bytes), order_(order) {}

  Tag named(int depth) {
    const Tag::Type its_type = type();
    if (its_type == Tag::kEnd) return {};
    std::string name = text();
    Tag tag = value(its_type, depth);
    tag.name = std::move(name);
    return tag;
  }

  int64_t number(size_t bytes) {
    uint64_t bits = 0;
    const std::string_view digits = take(bytes);
    for (size_t i = 0; i < bytes; ++i)
      bits =
          bits << 8 | static_cast<uint8_t>(digits[order_ == std::endian::big ? i : bytes - 1 - i]);
    const size_t unused = 64 - 8 * bytes;
    return static_cast<int64_t>(bits << unused) >> unused;
  }

 private:
  std::string_view take(size_t bytes) {
    if (bytes > left_.size()) throw BadInput("it is cut short");
    return std::exchange(left_, left_.substr(bytes)).substr(0, bytes);
  }

  Tag::Type type() {
    const auto code = static_cast<uint8_t>(number(1));
    if (code > Tag::kLongs) throw BadInput("it has a tag of no known type");
    return static_cast<Tag::Type>(code);
  }

  std::string text() { return std::string(take(static_cast<uint16_t>(number(2)))); }
  size_t count() { return static_cast<uint32_t>(number(4)); }

  Tag value(Tag::Type its_type, int depth) {
    if (depth > kDeepestNbt) throw BadInput("it is nested more deeply than the limit of 64");
    if (++tags_ > kMostTags) throw BadInput("it has more than the limit of a million tags");
    Tag tag{its_type};
    switch (its_type) {
      case Tag::kEnd: throw BadInput("it has a list of nothing");
      case Tag::kFloat: tag.real = std::bit_cast<float>(static_cast<int32_t>(number(4))); break;
      case Tag::kDouble: tag.real = std::bit_cast<double>(number(8)); break;
      case Tag::kString: tag.text = text(); break;
      case Tag::kBytes:
      case Tag::kInts:
      case Tag::kLongs: tag.text = take(count() * width_of(its_type)); break;
      case Tag::kList: {
        const Tag::Type of_items = type();
        for (size_t left = count(); left > 0; --left)
          tag.items.push_back(value(of_items, depth + 1));
        break;
      }
      case Tag::kCompound:
        for (Tag item = named(depth + 1); item.type != Tag::kEnd; item = named(depth + 1))
          tag.items.push_back(std::move(item));
        break;
      default: tag.real = static_cast<double>(tag.integer = number(width_of(its_type)));
    }
    return tag;
  }

  std::string_view left_;
  std::endian order_;
  size_t tags_ = 0;
};

class NbtWriter {
 public:
  std::string bytes;

  void named(const Tag& tag) {
    number(tag.type, 1);
    text(tag.name);
    value(tag);
  }

 private:
  void number(uint64_t bits, size_t width) {
    while (width-- > 0) bytes += static_cast<char>(bits >> 8 * width);
  }

  /// Java spells a character beyond 16 bits as two surrogates, of three bytes each.
  void text(std::string_view utf8) {
    std::string spelt;
    for (size_t i = 0; i < utf8.size(); ++i) {
      if (static_cast<uint8_t>(utf8[i]) < 0xF0 || i + 3 >= utf8.size()) {
        spelt += utf8[i];
        continue;
      }
      uint32_t code = utf8[i] & 7;
      for (int rest = 0; rest < 3; ++rest) code = code << 6 | (utf8[++i] & 0x3F);
      for (const uint32_t half : {0xD7C0 + (code >> 10), 0xDC00 + code % 1024})
        spelt += {'\xED', static_cast<char>(0x80 | (half >> 6 & 0x3F)),
                  static_cast<char>(0x80 | (half & 0x3F))};
    }
    if (spelt.size() > UINT16_MAX) throw BadInput("a name is too long for the game's files");
    number(spelt.size(), 2);
    bytes += spelt;
  }

  void value(const Tag& tag) {
    switch (tag.type) {
      case Tag::kFloat: return number(std::bit_cast<uint32_t>(static_cast<float>(tag.real)), 4);
      case Tag::kDouble: return number(std::bit_cast<uint64_t>(tag.real), 8);
      case Tag::kString: return text(tag.text);
      case Tag::kBytes:
      case Tag::kInts:
      case Tag::kLongs:
        number(tag.text.size() / width_of(tag.type), 4);
        bytes += tag.text;
        return;
      case Tag::kList:
        number(tag.items.empty() ? Tag::kCompound : tag.items[0].type, 1);
        number(tag.items.size(), 4);
        for (const Tag& item : tag.items) value(item);
        return;
      case Tag::kCompound:
        for (const Tag& item : tag.items) named(item);
        return number(Tag::kEnd, 1);
      default: return number(tag.integer, width_of(tag.type));
    }
  }
};

}  // namespace

std::string gzip(std::string_view bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::string packed;
  pump(stream, deflate, bytes, packed, deflateBound(&stream, bytes.size()));
  deflateEnd(&stream);
  return packed;
}

std::string gunzip(std::string_view packed, size_t limit) {
  z_stream stream{};
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  std::string bytes;
  const int status = pump(stream, inflate, packed, bytes, limit);
  inflateEnd(&stream);
  if (status == Z_STREAM_END) return bytes;
  if (bytes.size() == limit)
    throw BadInput("it unpacks to more than the limit of " + std::to_string(limit / kMebibyte) +
                   " MiB");
  throw BadInput(status == Z_BUF_ERROR ? "it is cut short" : "its compression is broken");
}

const Tag& Tag::at(std::initializer_list<std::string_view> path) const {
  const Tag* tag = this;
  for (const std::string_view step : path) {
    const auto found = std::ranges::find(tag->items, step, &Tag::name);
    if (found == tag->items.end()) return kNoTag;
    tag = &*found;
  }
  return *tag;
}

std::vector<double> Tag::numbers() const {
  std::vector<double> all;
  NbtReader array(text);
  for (size_t i = 0; type == kInts && i < text.size() / 4; ++i)
    all.push_back(static_cast<double>(array.number(4)));
  for (size_t i = 0; type == kList && i < items.size(); ++i) all.push_back(items[i].real);
  return all;
}

Tag read_nbt(std::string_view file, std::endian order) {
  if (file.empty()) throw BadInput("it is empty");
  const bool is_gzip = file.starts_with("\x1f\x8b");
  if (!is_gzip && file[0] != Tag::kCompound) throw BadInput("it is not NBT");
  const std::string unpacked = is_gzip ? gunzip(file, kLargestNbt) : "";
  Tag root = NbtReader(is_gzip ? unpacked : file, order).named(0);
  if (root.type != Tag::kCompound) throw BadInput("it is not NBT");
  return root;
}

std::string write_nbt(const Tag& root) {
  NbtWriter writer;
  writer.named(root);
  return gzip(writer.bytes);
}

}  // namespace slimelab::host
