#include "search/search.hpp"

namespace slimelab::host {
namespace {

void find_leaders(const Question& question, ScanSession& session, Answer& answer) {
  TopK top(question.ranking(), question.keep);
  try {
    (question.farm ? find_best_sites : find_nearest)(question, session, top);
  } catch (const Interrupted&) {
    top.add_to(answer);
    throw;
  }
  top.add_to(answer);
}

}  // namespace

void scan_patterns(const Question& question, const Region& window, ScanSession& session,
                   const HitSink& sink) {
  for (const PatternQuery& pattern_query : pattern_queries(question, window)) {
    const auto take = [&](Hit hit) {
      hit.stencil = pattern_query.stencil_indices[hit.stencil];
      sink.take(hit);
    };
    session.scan(pattern_query.query, {take, sink.count});
  }
}

void find_answer(const Question& question, bool sampled, ScanSession& session, Answer& answer) {
  if (question.keep != 0 && !sampled) return find_leaders(question, session, answer);
  if (question.farm) {
    for (const Query& query : main_queries(question)) {
      list_sites(question, query.stencil().threshold, session, answer);
    }
    return;
  }
  HitSink sink{[&](const Hit& hit) { answer.add(row_of(hit)); }};
  if (question.count_only) sink.count = [&](uint64_t number) { answer.add_count(number); };
  scan_patterns(question, question.region, session, sink);
}

}  // namespace slimelab::host
