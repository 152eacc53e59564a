#include "game/compression.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>

#include "base/errors.hpp"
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

}  // namespace slimelab::host
