#include "game/version.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

namespace slimelab::host {
namespace {

struct Release {
  GameVersion version;
  int64_t data_version;
  /// Where it starts to count. Before 1.18 that is its first snapshot. From then on it is the
  /// release itself, as a snapshot may have other biomes.
  int64_t from = data_version;
};

constexpr std::array<Release, 16> kReleases = {{{{1, 8}, 0},
                                                {{1, 9}, 169, 100},
                                                {{1, 10}, 510, 501},
                                                {{1, 11}, 819, 800},
                                                {{1, 12}, 1139, 1022},
                                                {{1, 13}, 1519, 1444},
                                                {{1, 14}, 1952, 1901},
                                                {{1, 15}, 2225, 2200},
                                                {{1, 16}, 2566, 2504},
                                                {{1, 17}, 2724, 2681},
                                                {{1, 18}, 2860},
                                                {{1, 19}, 3105},
                                                {{1, 20}, 3463},
                                                {{1, 21}, 3953},
                                                {{26, 1}, 4786},
                                                {{26, 2}, 4903}}};

}  // namespace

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
  return std::ranges::upper_bound(kReleases.begin() + 1, kReleases.end(), data_version, {},
                                  &Release::from)[-1]
      .version;
}

int64_t GameVersion::data_version() const {
  return std::ranges::upper_bound(kReleases.begin() + 1, kReleases.end(), *this, {},
                                  &Release::version)[-1]
      .data_version;
}

}  // namespace slimelab::host
