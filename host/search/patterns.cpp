// Every hit of a pattern, or their count.
#include "query/queries.hpp"
#include "search/goals.hpp"

namespace slimelab::host {

void scan_patterns(const Question& question, const Region& window, QueryRunner& runner,
                   const HitSink& sink) {
  for (const PatternQuery& pattern_query : pattern_queries(question, window)) {
    const auto take = [&](Hit hit) {
      hit.stencil = pattern_query.stencil_indices[hit.stencil];
      sink.take(hit);
    };
    runner.scan(pattern_query.query, {take, sink.count});
  }
}

void list_rows(const PatternGoal& goal, const Question& question, QueryRunner& runner,
               Answer& answer) {
  HitSink sink{[&](const Hit& hit) { answer.add(row_of(hit)); }};
  if (goal.count_only) sink.count = [&](uint64_t number) { answer.add_count(number); };
  scan_patterns(question, question.region, runner, sink);
}

}  // namespace slimelab::host
