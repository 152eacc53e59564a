// Every hit of a pattern, or their count.
#include "query/queries.hpp"
#include "search/goals.hpp"

namespace slimelab::host {

void scan_patterns(const Question& question, const Region& window, QueryRunner& runner,
                   const HitSink& sink) {
  for (const PatternQuery& pattern_query : pattern_queries(question, window)) {
    HitSink renumbering = sink;
    renumbering.take = [&](std::span<Hit> hits) {
      for (Hit& hit : hits) hit.stencil = pattern_query.stencil_indices[hit.stencil];
      sink.take(hits);
    };
    if (question.count_by == CountBy::kStencil) {
      renumbering.count_by_keys = [&](const CountsByKey& counts) {
        for (const auto& [own, number] : counts)
          sink.count_by_keys({{pattern_query.stencil_indices[own], number}});
      };
    }
    runner.scan(pattern_query.query, renumbering);
  }
}

void list_rows(const PatternGoal& goal, const Question& question, QueryRunner& runner,
               Answer& answer) {
  HitSink sink{.take = [&](std::span<Hit> hits) { answer.add(rows_of(hits)); },
               .keeps_all = !goal.count_only};
  if (question.count_by != CountBy::kNothing) {
    sink.count_by_keys = [&](const CountsByKey& counts) { answer.add_counts(counts); };
  } else if (goal.count_only) {
    sink.count = [&](uint64_t number) { answer.add_count(number); };
  }
  scan_patterns(question, question.region, runner, sink);
}

}  // namespace slimelab::host
