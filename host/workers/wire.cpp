#include "workers/wire.hpp"

#include "base/errors.hpp"

namespace slimelab::host {

void merge(Figures& figures, const std::string& name, Figure figure) {
  const auto [kept, is_new] = figures.try_emplace(name, figure);
  if (is_new) return;
  double& value = kept->second.value;
  value = figure.is_sum ? value + figure.value : std::max(value, figure.value);
}

}  // namespace slimelab::host

namespace slimelab {

using namespace host;

void to_json(Json& json, const Query& query) {
  json = {{"seeds", to_binary(query.seeds.ranges())},
          {"region", query.region},
          {"count_only", query.count_only}};
  for (const Stencil& s : query.stencils) {
    json["stencils"].push_back({s.width, s.height, to_binary(s.cells), s.threshold});
  }
}

void from_json(const Json& json, Query& query) {
  query = {Seeds(from_binary<SeedRange>(json.at("seeds"))),
           json.at("region"),
           {},
           json.at("count_only")};
  for (const Json& s : json.at("stencils")) {
    query.stencils.push_back({s.at(0), s.at(1), from_binary<Cell>(s.at(2)), s.at(3)});
  }
}

}  // namespace slimelab

namespace slimelab::host {

std::string pack(const Json& message) {
  std::string frame;
  Json::to_cbor(message, frame);
  return frame;
}

Json unpack(std::string_view frame) {
  Json message = Json::from_cbor(frame, true, false);
  return message.is_object() ? std::move(message) : failure_message("its worker sent nonsense");
}

Json failure_message(const std::string& text) {
  return {{"error", "failed"}, {"text", text}};
}

Json current_error_message() {
  try {
    throw;
  } catch (const Declined& reason) {
    return {{"error", "declined"}, {"text", reason.what()}};
  } catch (const BadOption& reason) {
    return {{"error", "option"}, {"text", reason.what()}};
  } catch (const std::exception& error) {
    return failure_message(error.what());
  }
}

void throw_if_error(const Json& message) {
  if (!message.contains("error")) return;
  const std::string text = message.at("text");
  if (message.at("error") == "declined") throw Declined(text);
  if (message.at("error") == "option") throw BadOption(text);
  throw ScannerError(text);
}

}  // namespace slimelab::host
