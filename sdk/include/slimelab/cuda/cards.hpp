// Which of a machine's cards a plugin can use, and what to tell the user if there is none. This is
// the judgement alone, in plain C++. survey.cuh gathers the facts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "slimelab/scanner.hpp"

namespace slimelab::cuda::detail {

inline constexpr int kOldestArchitecture = 75;

/// The GPU code in a library. Architectures are written as in 86, and CUDA versions as in 13000.
struct Code {
  int toolkit;
  std::vector<int> machine, ptx;
  bool is_listed = true;  ///< false if there may be more, as for "native"

  /// From CMake's list, such as "75-virtual 90-real 120".
  Code(int toolkit_version, const std::string& architectures) : toolkit(toolkit_version) {
    std::istringstream words(architectures);
    for (std::string word; words >> word;) {
      const size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
      const std::string kind = word.substr(digits);
      const bool is_plain = digits != 0 && (kind.empty() || kind == "-real" || kind == "-virtual");
      if (is_plain && kind != "-virtual") machine.push_back(std::stoi(word));
      if (is_plain && kind != "-real") ptx.push_back(std::stoi(word));
      is_listed &= is_plain;
    }
    is_listed &= !architectures.empty();
  }

  bool has_machine_code_for(int card) const {
    return std::ranges::any_of(machine, [&](int a) { return a / 10 == card / 10 && a <= card; });
  }
  bool has_ptx_for(int card) const {
    return std::ranges::any_of(ptx, [&](int a) { return a <= card; });
  }
};

struct Card {
  std::string name;
  int architecture;
  std::string load_error{};  ///< if a kernel was tried on it and did not load
};

struct Machine {
  int driver = 0;         ///< the newest CUDA that it runs; 0 if there is no driver
  bool has_card = false;  ///< by the system's own account, whatever CUDA says
  bool is_wsl = false;    ///< where the driver is that of Windows, and cards cannot be seen
  std::string error{};    ///< why CUDA lists no card
  std::vector<Card> cards{};
};

inline std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

/// Whether only loading a kernel can tell that the card is usable.
inline bool needs_trial(const Code& code, int card) {
  return !code.has_machine_code_for(card) && (!code.is_listed || code.has_ptx_for(card));
}

/// Why the code cannot run on the card and what would mend it, or nothing if it can.
inline std::string objection(const Code& code, const Card& card, int driver) {
  const int architecture = card.architecture;
  const bool has_code = code.has_machine_code_for(architecture) || needs_trial(code, architecture);
  if (has_code && card.load_error.empty()) return "";

  const std::string number = std::to_string(architecture);
  const std::string named = "the " + card.name + " (sm_" + number + ")";
  const std::string rebuild =
      "build the plugin on this machine, or with -DSLIMELAB_ARCHITECTURES=" + number;
  if (architecture < kOldestArchitecture) {
    return named + " is too old: it takes sm_75 or later, such as a GTX 16xx or an RTX card";
  }
  if (!has_code) return "this plugin has no code for " + named + ": " + rebuild;
  if (driver < code.toolkit && !code.has_machine_code_for(architecture)) {
    return "this plugin has no machine code for " + named + ", and a driver for CUDA " +
           version_text(driver) + " cannot compile the PTX of CUDA " + version_text(code.toolkit) +
           ": update the driver, or " + rebuild;
  }
  return "this plugin's code does not load on " + named + " (" + card.load_error + "): " + rebuild;
}

/// For a machine that has a card, though CUDA lists none.
inline std::string driver_objection(const Code& code, const Machine& machine) {
  const int major = code.toolkit / 1000;
  const std::string release = major == 12   ? " (525 or later)"
                              : major == 13 ? " (580 or later)"
                                            : "";
  const std::string install = "install one for CUDA " + std::to_string(major) + release +
                              (machine.is_wsl ? " in Windows, and none inside WSL2" : "");
  if (machine.driver == 0) return "no NVIDIA driver is installed: " + install;
  if (machine.driver / 1000 < major) {
    return "the NVIDIA driver is for CUDA " + version_text(machine.driver) +
           ", which is too old: " + install;
  }
  return "CUDA cannot reach the GPU (" + machine.error +
         "): see what nvidia-smi says, and restart if the driver was just updated";
}

/// CUDA's numbers of the cards that the code runs on. Empty if the machine has no card at all, and
/// throws Declined if it has one but none is usable.
inline std::vector<int> usable_cards(const Code& code, const Machine& machine) {
  if (machine.cards.empty() && (machine.has_card || machine.is_wsl)) {
    throw Declined(driver_objection(code, machine));
  }
  std::vector<int> usable;
  std::string objections;
  for (int i = 0; i < std::ssize(machine.cards); ++i) {
    const std::string reason = objection(code, machine.cards[i], machine.driver);
    if (reason.empty()) usable.push_back(i);
    if (objections.find(reason) != std::string::npos) continue;
    objections += (objections.empty() ? "" : "; ") + reason;
  }
  if (usable.empty() && !objections.empty()) throw Declined(objections);
  return usable;
}

inline constexpr const char* kNoCard = "there is no NVIDIA GPU";

inline Devices usable_devices(const Code& code, const Machine& machine) {
  Devices found{0, kNoCard};
  for (const int card : usable_cards(code, machine)) {
    found.names = (found.count++ == 0 ? "" : found.names + "\n") + machine.cards[card].name +
                  " (driver for CUDA " + version_text(machine.driver) + ")";
  }
  return found;
}

}  // namespace slimelab::cuda::detail
