#include "run/strategy.hpp"

namespace slimelab {
namespace {

void find_leaders(const Question& question, Searcher& searcher, Answer& answer) {
  Leaders leaders(question.ranking(), question.keep);
  try {
    (question.farm ? find_best_sites : find_nearest)(question, searcher, leaders);
  } catch (const Interrupted&) {
    leaders.add_to(answer);
    throw;
  }
  leaders.add_to(answer);
}

}  // namespace

void scan_patterns(const Question& question, const Region& window, Searcher& searcher,
                   const Collector& collector) {
  for (const PatternQuery& one : pattern_queries(question, window)) {
    const auto take = [&](Hit hit) {
      hit.stencil = one.stencil_indices[hit.stencil];
      collector.take(hit);
    };
    searcher.scan(one.query, {take, collector.count});
  }
}

void find_answer(const Question& question, bool sampled, Searcher& searcher, Answer& answer) {
  if (question.keep != 0 && !sampled) return find_leaders(question, searcher, answer);
  if (question.farm) {
    for (const Query& query : main_queries(question)) {
      list_sites(question, query.stencil().threshold, searcher, answer);
    }
    return;
  }
  Collector collector{[&](const Hit& hit) { answer.add(row_of(hit)); }};
  if (question.count_only) collector.count = [&](uint64_t number) { answer.add_count(number); };
  scan_patterns(question, question.region, searcher, collector);
}

}  // namespace slimelab
