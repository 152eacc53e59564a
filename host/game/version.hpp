// Versions of Java Edition, as far as slimes care.
#pragma once

#include <compare>
#include <optional>
#include <string>

namespace slimelab::host {

/// The first two numbers of a version. The default stands for an unknown one, of today's kind.
struct GameVersion {
  int major = 26, minor = 2;

  /// Reads "1.21.4", "26.2" or "1.18-pre1".
  static std::optional<GameVersion> parse(const std::string& text);

  /// From a save's DataVersion, which snapshots have too: the last release that changed anything
  /// here.
  static GameVersion of_data(int64_t data_version);

  auto operator<=>(const GameVersion&) const = default;  // NOLINT(modernize-use-nullptr)
  std::string text() const { return std::to_string(major) + '.' + std::to_string(minor); }

  /// The lowest height for a slime's feet, which is just above the world's bottom.
  int lowest_floor() const;
};

inline constexpr GameVersion kFirstWithCaveBiomes{1, 18}, kFirstWithDeepDark{1, 19},
    kFirstWithSulfur{26, 2};

/// The last that the recipe of biomes was compared with.
inline constexpr GameVersion kNewestKnown{26, 2};

/// The highest for a slime's feet in a slime chunk.
inline constexpr int kHighestFloor = 39;

}  // namespace slimelab::host
