#include "web/card.hpp"

#include <utility>

#include "slimelab/webgpu/launch.hpp"

namespace slimelab::host::web {
namespace {

std::optional<Reply> waiting_launch;
std::optional<webgpu::Outcome> brought_outcome;

class BrowserCard : public webgpu::Card {
  void start(const webgpu::Launch& launch) override {
    Json writes = Json::array();
    Json dispatches = Json::array();
    std::string bytes;
    for (const auto& [binding, words] : launch.writes) {
      writes.push_back({{"binding", binding}, {"words", words.size()}});
      bytes += bytes_of(words);
    }
    for (const auto& [entry, workgroups] : launch.dispatches)
      dispatches.push_back({{"entry", entry}, {"workgroups", workgroups}});
    const Json fields = {{"shader", launch.shader},
                         {"buffers", launch.buffers},
                         {"writes", writes},
                         {"dispatches", dispatches},
                         {"wordsToRead", launch.words_to_read}};
    waiting_launch = Reply{{{"launch", fields}}, std::move(bytes)};
  }

  std::optional<webgpu::Outcome> outcome() override { return std::exchange(brought_outcome, {}); }
};

}  // namespace

std::optional<Reply> take_launch() {
  return std::exchange(waiting_launch, {});
}

void bring_outcome(const Call& call) {
  brought_outcome = {items_in<uint32_t>(call.bytes), call.fields.at("seconds"),
                     call.fields.at("mostWords")};
}

}  // namespace slimelab::host::web

namespace slimelab::webgpu {

/// A search is told whether it may use the browser's.
Devices cards() {
  return {1, "WebGPU"};
}

std::unique_ptr<Card> open_card(uint32_t /*index*/) {
  return std::make_unique<host::web::BrowserCard>();
}

}  // namespace slimelab::webgpu
