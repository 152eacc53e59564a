// Work for a GPU as plain data, and what carries it out. A plugin links wgpu-native for that, and
// the web page hands it to the browser.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "slimelab/scanner.hpp"

namespace slimelab::webgpu {

using Words = std::vector<uint32_t>;

/// What WebGPU promises for one binding, and what is taken where a card offers it. A dispatch ends
/// with its slowest thread, so few large tiles are faster than many small ones.
inline constexpr uint64_t kPromisedWords = uint64_t{1} << 25, kWantedWords = 4 * kPromisedWords;

/// It is carried out in the order of its members.
struct Launch {
  /// Dispatch i sees the words of binding 0 from i times this on, as a uniform.
  static constexpr uint32_t kArgumentWords = 64;
  static constexpr uint32_t kReadBinding = 1;

  struct Write {
    uint32_t binding;
    Words words;  ///< for the start of its buffer
  };

  struct Dispatch {
    std::string entry;
    std::array<uint32_t, 3> workgroups;
  };

  std::string shader;

  /// The least words of each binding of group 0. All but the first are read_write storage. A buffer
  /// keeps what it holds, unless it must grow.
  std::vector<uint64_t> buffers;
  std::vector<Write> writes;
  std::vector<Dispatch> dispatches;
  uint64_t words_to_read = 0;  ///< from the start of kReadBinding
};

struct Outcome {
  Words words;
  double seconds;       ///< from the start of the dispatches, after the shader was compiled
  uint64_t most_words;  ///< that the card allows one binding
};

/// Its calls throw std::runtime_error if the device is lost, or refuses the work.
class Card {
 public:
  virtual ~Card() = default;
  virtual void start(const Launch& launch) = 0;

  /// Waits for the launch. A browser cannot, so there it returns nothing until it is asked again.
  virtual std::optional<Outcome> outcome() = 0;
};

/// The best first. A software adapter is listed only if there is no other.
Devices cards();
std::unique_ptr<Card> open_card(uint32_t index);

}  // namespace slimelab::webgpu
