// What the engine makes of a field's text, for the page to draw it.
#include <fmt/format.h>

#include "base/numbers.hpp"
#include "game/place.hpp"
#include "query/pattern.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {

Reply read_typed_place(const Call& call) {
  const Point block = parse_place({{}, call.fields.at("text")});
  if (!contains(kWorld, chunk_of(block.x), chunk_of(block.z))) {
    refuse("that place lies beyond the world border, which is {} blocks from the middle",
           grouped(kWorld.width / 2 * kBlocksPerChunk));
  }
  return {json_of(block)};
}

Reply read_typed_pattern(const Call& call) {
  const Stencil stencil =
      parse_pattern(lines_of(call.fields.at("text").get<std::string>(), ""), {});
  std::vector rows(stencil.height, std::string(stencil.width, '?'));
  for (const Cell& cell : stencil.cells) rows[cell.dz][cell.dx] = cell.weight > 0 ? '#' : '.';
  return {{{"rows", rows}}};
}

}  // namespace slimelab::host::web
