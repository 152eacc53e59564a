#include "support/subject.hpp"

#include <hwy/targets.h>

#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>

std::ostream& operator<<(std::ostream& out, const slimelab_hit& hit) {
  return out << "seed " << hit.seed << " (" << hit.x << ',' << hit.z << ") score " << hit.score
             << " stencil " << hit.stencil;
}

#include "workers/plugin_sources.hpp"

namespace slimelab::test {
namespace {

std::filesystem::path plugin_file(const std::string& plugin) {
  return root() / "lib/slimelab" / (plugin + ".so");
}

/// The build defines HWY_WANT_AVX3_DL for this file, as it does for `density`.
std::vector<int64_t> built_vector_targets() {
  std::vector<int64_t> targets;
  for (int64_t left = HWY_TARGETS; left != 0; left &= left - 1) targets.push_back(left & -left);
  return targets;
}

class Gatherer : public PartListener {
 public:
  Scanned result;
  CountBy by = CountBy::kNothing;
  CountsByKey counts;

  void hits(std::span<const Hit> hits) override {
    result.hits.insert(result.hits.end(), hits.begin(), hits.end());
    result.count += hits.size();
  }
  void count(uint64_t number) override { result.count += number; }
  CountBy count_by() const override { return by; }
  void count_under(int64_t key, uint64_t number) override { counts[key] += number; }
  void device_time(double seconds) override {
    result.device_seconds += seconds;
    ++result.launches;
  }
  void figure(const char* name, double value, bool is_sum) override {
    double& kept = result.figures[name];
    kept = is_sum ? kept + value : std::max(kept, value);
  }
};

}  // namespace

std::filesystem::path root() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::vector<std::vector<int64_t>> answer_rows(const std::string& name) {
  std::ifstream file(root() / "tests/answers" / name);
  std::string line;
  if (!std::getline(file, line)) throw std::runtime_error("cannot read the answers in " + name);
  std::vector<std::vector<int64_t>> rows;
  while (std::getline(file, line)) {
    std::istringstream fields(line);
    auto& row = rows.emplace_back();
    for (std::string field; std::getline(fields, field, ',');) row.push_back(std::stoll(field));
  }
  return rows;
}

std::optional<std::string> why_no_gpu() {
  if (!exists(plugin_file("direct-cuda"))) return "built without the CUDA Toolkit";
  try {
    load_plugin(plugin_file("direct-cuda")).devices();
    return std::nullopt;
  } catch (const Declined& reason) {
    return reason.what();
  }
}

void for_each_vector_target(const std::function<void(const std::string&)>& test) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } const restore;
  const int64_t supported = hwy::SupportedTargets();
  for (const int64_t target : built_vector_targets()) {
    if ((target & supported) == 0) continue;
    // Higher bits are older targets. A plugin that lacks this one takes the next that it has.
    hwy::SetSupportedTargetsForTest(supported & ~(target - 1));
    test(hwy::TargetName(target));
  }
}

std::string missing_vector_targets() {
  std::string names;
  for (const int64_t target : built_vector_targets()) {
    if ((target & hwy::SupportedTargets()) != 0) continue;
    names += std::string(names.empty() ? "" : ", ") + hwy::TargetName(target);
  }
  return names;
}

Subject::Subject(const std::string& plugin, OptionValues options)
    : library_(load_plugin(plugin_file(plugin))),
      options_(std::move(options)),
      instance_(library_, options_) {}

Scanned Subject::scan(const Query& query, int32_t raise) {
  std::vector<uint64_t> parts(plan(query).parts);
  std::iota(parts.begin(), parts.end(), 0);
  return scan_parts(query, parts, raise);
}

Scanned Subject::scan_parts(const Query& query, const std::vector<uint64_t>& parts, int32_t raise) {
  std::vector<int32_t> thresholds;
  for (const Stencil& stencil : query.stencils) thresholds.push_back(stencil.threshold);
  thresholds.front() += raise;
  instance_.prepare(query);
  Gatherer gatherer;
  for (const uint64_t part : parts) instance_.run(part, thresholds, gatherer);
  std::sort(gatherer.result.hits.begin(), gatherer.result.hits.end(), hit_before);
  return std::move(gatherer.result);
}

CountsByKey Subject::counts(const Query& query, CountBy by) {
  std::vector<int32_t> thresholds(query.stencils.size());
  std::ranges::transform(query.stencils, thresholds.begin(), &Stencil::threshold);
  instance_.prepare(query);
  Gatherer gatherer;
  gatherer.by = by;
  for (uint64_t part = plan(query).parts; part-- > 0;) instance_.run(part, thresholds, gatherer);
  return gatherer.counts;
}

Stencil pattern(const std::string& text) {
  std::vector<std::string> rows;
  if (const size_t cross = text.find('x'); cross != std::string::npos) {
    rows.assign(std::stoi(text.substr(cross + 1)), std::string(std::stoi(text), '#'));
  } else {
    std::istringstream stream(text);
    for (std::string row; std::getline(stream, row, '/');) rows.push_back(row);
  }
  Stencil stencil{static_cast<int32_t>(rows[0].size()), static_cast<int32_t>(rows.size()), {}, 0};
  for (int32_t dz = 0; dz < stencil.height; ++dz) {
    for (int32_t dx = 0; dx < stencil.width; ++dx) {
      if (rows[dz][dx] != '?') stencil.cells.push_back({dx, dz, rows[dz][dx] == '#' ? 1 : -1});
    }
  }
  stencil.threshold = stencil.highest_score();
  return stencil;
}

Stencil ring(int inner, int outer, int32_t threshold) {
  const auto reach = static_cast<int32_t>(std::sqrt(outer));
  Stencil stencil{2 * reach + 1, 2 * reach + 1, {}, threshold};
  for (int32_t dz = -reach; dz <= reach; ++dz) {
    for (int32_t dx = -reach; dx <= reach; ++dx) {
      const int32_t squared = dx * dx + dz * dz;
      if (squared > inner && squared <= outer) stencil.cells.push_back({dx + reach, dz + reach, 1});
    }
  }
  return stencil;
}

}  // namespace slimelab::test
