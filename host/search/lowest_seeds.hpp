// Rows that tie in all else rank by seed. So where each anchor has them in very many seeds, the
// lowest seeds at the anchors nearest to the centre decide, and the others need no scan.
#pragma once

#include <functional>

#include "answer/top_k.hpp"
#include "query/question.hpp"

namespace slimelab::host {

/// Scans some seeds in a window, and offers what it finds to the TopK.
using ScanInto = std::function<void(const Seeds&, const Region&)>;

/// Returns whether it has made `top` certain, which must hold every row of a better score than its
/// last. `rows_per_anchor` is what chance predicts over all seeds.
bool lowest_seeds_suffice(const Question& question, const TopK& top, double rows_per_anchor,
                          const ScanInto& scan);

}  // namespace slimelab::host
