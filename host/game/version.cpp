#include "game/version.hpp"

#include <charconv>
#include <string_view>

namespace slimelab::host {

std::optional<GameVersion> GameVersion::parse(const std::string& text) {
  GameVersion version;
  const char* end = text.data() + text.size();
  const auto major = std::from_chars(text.data(), end, version.major);
  if (major.ec != std::errc() || *major.ptr != '.') return std::nullopt;
  const auto minor = std::from_chars(major.ptr + 1, end, version.minor);
  if (minor.ec != std::errc() || version.minor < 0) return std::nullopt;
  if (minor.ptr != end && std::string_view(".- ").find(*minor.ptr) == std::string_view::npos)
    return std::nullopt;
  const bool exists =
      version.major == 1 ? version.minor <= 21 : version.major >= 26 && version.major < 100;
  return exists ? std::optional(version) : std::nullopt;
}

GameVersion GameVersion::of_data(int64_t data_version) {
  if (data_version >= 4903) return kFirstWithSulfur;
  if (data_version >= 3105) return kFirstWithDeepDark;
  return data_version >= 2860 ? kFirstWithCaveBiomes : GameVersion{1, 17};
}

int GameVersion::lowest_floor() const {
  return *this < kFirstWithCaveBiomes ? 1 : -63;
}

}  // namespace slimelab::host
