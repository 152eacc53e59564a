// Scanners that are no plugins, for tests of the host's own logic.
#pragma once

#include <algorithm>
#include <random>

#include "base/errors.hpp"
#include "experiment/read_experiment.hpp"
#include "reference/reference.hpp"
#include "search/search.hpp"

namespace slimelab::test {

using namespace host;

inline Experiment experiment_in(Inputs& inputs) {
  const auto [written, overrides] = parse_inputs(inputs, "test");
  return read_experiment(written, overrides, inputs);
}

/// The first case of an experiment.
inline Case case_of(const std::string& yaml) {
  Inputs inputs{"run", yaml, "", {}, std::nullopt};
  return experiment_in(inputs).cases.at(0);
}

/// Answers by the plain reference, and uses each freedom that a QueryRunner has: hits come in a
/// random order, and those below a raised threshold are left out.
struct FakeRunner : QueryRunner {
  Rule rule;
  uint64_t hits_until_interrupt = UINT64_MAX;
  std::vector<Query> asked;

  double cost(const Query& query) override { return query.anchors() * 1e-6; }

  void scan(const Query& query, const HitSink& sink) override {
    asked.push_back(query);
    std::vector<Hit> hits =
        reference::hits({query.seeds.under(rule), query.region, query.stencils});
    if (query.count_only) return sink.count(hits.size());
    std::shuffle(hits.begin(), hits.end(), std::mt19937(asked.size()));
    for (Hit& hit : hits) {
      if (hits_until_interrupt-- == 0) throw Interrupted();
      if (!sink.threshold || hit.score >= sink.threshold()) sink.take({&hit, 1});
    }
  }

  double anchors_scanned() const {
    double sum = 0;
    for (const Query& query : asked) sum += query.anchors();
    return sum;
  }

  std::vector<Row> rows(const Question& question) {
    host::Answer answer(question);
    find_answer(question, *this, answer);
    answer.finish();
    return answer.first(SIZE_MAX);
  }
};

}  // namespace slimelab::test
