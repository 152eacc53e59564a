#include "engine/progress_meter.hpp"

#include <fmt/format.h>

#include "base/console.hpp"
#include "base/numbers.hpp"

namespace slimelab::host {

Progress::~Progress() {
  show_status("");
}

void Progress::update(double share) {
  if (since_shown_.seconds() < 0.2) return;
  since_shown_.restart();
  show_status(line(share, since_start_.seconds()));
}

std::string Progress::line(double share, double seconds) const {
  constexpr size_t kWidth = 20;
  const std::string bar(static_cast<size_t>(share * kWidth), '#');
  std::string text = fmt::format("[{:-<{}}] {:5.1f}%", bar, kWidth, 100 * share);
  if (const double speed = (share - first_share_) / seconds; speed > 0) {
    text += fmt::format("  {}  {} left", rate_text(speed * anchors_),
                        duration_text(std::max((1 - share) / speed, 1.0)));
  }
  return text + "  " + title_;
}

}  // namespace slimelab::host
