// Versions of Java Edition, as far as slimes care.
#pragma once

#include <compare>
#include <optional>
#include <string>

namespace slimelab::host {

/// The first two numbers of a version. The default stands for an unknown one, of today's kind.
struct GameVersion {
  int major = 26, minor = 3;

  /// Reads "1.21.4", "26.2" or "1.18-pre1".
  static std::optional<GameVersion> parse(const std::string& text);

  /// From a save's DataVersion, which snapshots have too. Saves before 1.9 have none, which is 0.
  static GameVersion of_data(int64_t data_version);

  auto operator<=>(const GameVersion&) const = default;  // NOLINT(modernize-use-nullptr)
  std::string text() const { return std::to_string(major) + '.' + std::to_string(minor); }

  /// The DataVersion of its first release, or of the last one before it that is known.
  int64_t data_version() const;
};

inline constexpr GameVersion kFirstWithCaveBiomes{1, 18}, kFirstWithDeepDark{1, 19},
    kFirstWithSulfur{26, 2};

/// The last that the recipe of biomes was compared with.
inline constexpr GameVersion kNewestKnown{26, 3};

}  // namespace slimelab::host
