// How a caller follows a call to a Lab, and stops it.
#pragma once

#include <functional>
#include <string>

#include "slimelab/lab/message.hpp"

namespace slimelab {

/// How far one scan has come. A search for the nearest hits or the best sites makes several.
struct Progress {
  std::string title;  ///< such as "sieve on cpu"
  double share = 0;   ///< from 0 to 1

  /// Both are 0 until they are known.
  double anchors_per_second = 0, seconds_left = 0;

  /// This is the scan's last report, whether or not it reached its end.
  bool is_last = false;
};

/// Each member but `spelling` may be empty. They are called on the caller's own thread, and must
/// not throw.
struct Context {
  /// Asked at least ten times a second while scanners run. True ends the call with Interrupted.
  std::function<bool()> stop_requested = nullptr;

  /// Called five times a second at most, and at the end of each scan.
  std::function<void(const Progress&)> progress = nullptr;

  /// A line that the user should see. It starts with "warning: " or "error: " if it is one.
  std::function<void(const std::string&)> note = nullptr;

  /// The same as a value. If this is set, `note` is not called.
  std::function<void(const Message&)> message = nullptr;

  /// How keys are named in notes and in printed text.
  Spelling spelling = spell_for_file;
};

}  // namespace slimelab
