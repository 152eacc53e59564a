#include "engine/progress_meter.hpp"

namespace slimelab::host {

ProgressMeter::~ProgressMeter() {
  Progress last = at(share_, since_start_.seconds());
  last.is_last = true;
  show_progress(context_, last);
}

void ProgressMeter::update(double share) {
  share_ = share;
  if (share >= 1 || since_shown_.seconds() < 0.2) return;
  since_shown_.restart();
  show_progress(context_, at(share, since_start_.seconds()));
}

Progress ProgressMeter::at(double share, double seconds) const {
  if (share <= first_share_) return {title_, share};
  const double speed = (share - first_share_) / seconds;
  return {title_, share, speed * anchors_, (1 - share) / speed};
}

}  // namespace slimelab::host
