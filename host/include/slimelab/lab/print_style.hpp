#pragma once

namespace slimelab {

/// Where printed results are going.
struct PrintStyle {
  bool terminal = false;  ///< cut long lists short, and draw a farm's best site
  bool colour = false;
};

}  // namespace slimelab
