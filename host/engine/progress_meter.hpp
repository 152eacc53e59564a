#pragma once

#include <string>

#include "base/stopwatch.hpp"

namespace slimelab::host {

/// The progress bar of one scan. It appears only on a terminal, and only if the scan lasts.
class Progress {
 public:
  /// `share` is what was done before this process began, from 0 to 1.
  Progress(std::string title, double anchors, double share)
      : title_(std::move(title)), anchors_(anchors), first_share_(share) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(double share);

  /// The line for a scan that has reached `share` after `seconds`.
  std::string line(double share, double seconds) const;

 private:
  std::string title_;
  double anchors_, first_share_;
  Stopwatch since_start_, since_shown_;
};

}  // namespace slimelab::host
