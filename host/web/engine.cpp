// The module's two exports. A call and its reply are each JSON, a zero byte, and then any bytes.
#include <map>
#include <string>

#include "base/errors.hpp"
#include "base/lists.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {
namespace {

std::string buffer;

Reply answer(std::string_view message) try {
  static const std::map<std::string, Reply (*)(const Call&)> calls = {
      {"world", describe_world},   {"slime", draw_slime},           {"biomes", draw_biomes},
      {"score", score_block},      {"candidates", keep_candidates}, {"odds", draw_odds},
      {"place", read_typed_place}, {"pattern", read_typed_pattern}, {"chunks", read_typed_chunks},
      {"click", click_chunk},      {"save", read_dropped_save},     {"estimate", estimate_search},
      {"advance", advance_search}, {"outline", outline_row},        {"export", export_rows},
      {"parts", run_parts},        {"launched", resume_parts}};
  const size_t end = message.find('\0');
  const Call call{Json::parse(message.substr(0, end)), message.substr(end + 1)};
  return calls.at(call.fields.at("call"))(call);
} catch (const BadInput& error) {
  return {{{"error", json_of(error.message())}}};
} catch (const std::exception& error) {
  return {{{"error", json_of(error_note(error.what()))}}};
}

}  // namespace

Json json_of(const Message& message) {
  const auto pieces = [](const Phrase& phrase) {
    Json list = Json::array();
    for (const auto& [text, key, words] : phrase.pieces)
      list.push_back({{"text", text}, {"key", key}, {"words", words}});
    return list;
  };
  return {{"isWarning", message.level == Message::Level::kWarning},
          {"key", message.key},
          {"source", message.source},
          {"line", message.line},
          {"cause", pieces(message.cause)},
          {"remedy", pieces(message.remedy)}};
}

Json json_of(const Notes& notes) {
  return mapped(notes, [](const Message& message) { return json_of(message); });
}

/// Makes the buffer so long, and returns its address.
extern "C" char* slimelab_buffer(size_t size) {
  buffer.resize(size);
  return buffer.data();
}

/// Replaces the call in the buffer by its reply, and returns the size of that.
extern "C" size_t slimelab_call() {
  const Reply reply = answer(buffer);
  buffer = output_text(reply.fields) + '\0' + reply.bytes;
  return buffer.size();
}

}  // namespace slimelab::host::web
