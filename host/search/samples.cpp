#include "search/samples.hpp"

#include <algorithm>
#include <cmath>

namespace slimelab::host {

std::vector<Subset> growing_samples(const Question& question) {
  const double smallest = std::max(400.0 * question.keep(), 2000.0);  // positions with K sites
  uint64_t seeds = question.seeds.size();
  Region region = question.region;
  std::vector<Subset> samples = {{question.seeds, region}};
  for (double size = question.anchors(); size > 3 * smallest; size = seeds * area(region)) {
    // A large step saves scanning. But within a part the threshold cannot rise, and a GPU's parts
    // are huge, so a large step there would flood the host with positions to score.
    const double step = size > 2e12 ? 64 : size > 1e9 ? 16 : 8;
    const double wanted = std::max(size / step, smallest);
    if (seeds > 1) {
      seeds = static_cast<uint64_t>(std::max(wanted / area(region), 1.0));
    } else {
      const double narrow = std::min(region.width, region.height);
      const auto side = static_cast<int64_t>(std::max(std::sqrt(wanted), wanted / narrow));
      region = intersection(region, square_around(question.start(), side / 2));
    }
    samples.push_back({first_seeds(question.seeds, seeds), region});
  }
  std::reverse(samples.begin(), samples.end());
  return samples;
}

}  // namespace slimelab::host
