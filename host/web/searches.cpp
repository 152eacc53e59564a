// The calls that estimate a search, and that take it a step further.
#include <fmt/format.h>

#include "base/numbers.hpp"
#include "query/queries.hpp"
#include "search/search.hpp"
#include "web/address.hpp"
#include "web/replaying_runner.hpp"
#include "web/replies.hpp"
#include "web/wording.hpp"

namespace slimelab::host::web {
namespace {

/// A page holds every hit in memory, several times over.
constexpr double kMostListed = 1e6;

Message too_many_hits(const Question& question) {
  return {fmt::format("this search has about {} hits, which is too many for a browser.",
                      roughly_in_words(std::max(question.expected_rows(), kMostListed))),
          fmt::format("Fill in {}, or search a smaller square.",
                      key_ref(question.farm() ? "best" : "nearest"))};
}

/// The search that is under way.
class Ongoing {
 public:
  /// It may start from some true rows that are `known`.
  explicit Ongoing(const Call& call, std::vector<Row> known = {})
      : keys_(call.fields.at("keys")),
        known_(std::move(known)),
        recovery_(is_recovery(keys_) ? std::optional(read_recovery(keys_)) : std::nullopt),
        limit_(time_limit(keys_)),
        runner_(call, recovery_ ? recovery_->rule : question().rule),
        forecast_(recovery_ ? 0 : question().anchors()) {
    if (recovery_) {
      for (const Query& query : likely_queries(recovery_->chunks, recovery_->most_mismatches))
        forecast_.expect({query.anchors(), runner_.plan(query).seconds}, 0);
      return;
    }
    answer_.emplace(question(), Facilities{});
    runner_.names_best_effort() ? hunt_as_named() : choose_effort();
  }

  const std::vector<Row>& known() const { return known_; }

  Json estimate() const {
    Json fields = {
        {"title", recovery_ ? "the seeds that fit these chunks" : title_for(question())},
        {"seconds", runner_.is_best_effort() ? limit_ : std::min(forecast_.seconds(), limit_)},
        {"notes", recovery_ ? Json::array() : json_of(experiment().notes)},
        {"command", native_command(keys_)}};
    if (std::isfinite(limit_)) fields["limit"] = limit_;
    if (recovery_) return fields;
    if (!question().world) fields["region"] = json_of(question().region);
    const double rows =
        question().keep() == 0 && !question().why_moot() ? question().expected_rows() : 0;
    if (rows > kMostListed) fields["refusal"] = json_of(too_many_hits(question()));
    if (rows > experiment().cases[0].max_hits)
      fields.erase("command");  // the program refuses it too
    return fields;
  }

  /// The answer, or else what is to be done for it.
  Reply advance(const Call& call) try {
    if (!runner_.take_back(call)) return orders(call);
    Reply reply = recovery_ ? answer_recovery(*recovery_) : answer_search(answer_.value());
    reply.fields["pace"] = runner_.learnt_pace().text();
    return reply;
  } catch (const ReplayingRunner::NotYet&) {
    return orders(call);
  }

 private:
  const Experiment& experiment() const { return read_search(keys_); }
  const Question& question() const { return experiment().cases[0].question; }

  bool can_hunt() const {
    if (!takes_best_effort(question()) || question().why_moot()) return false;
    const std::optional<Query> query = best_effort_query(question());
    return query && runner_.takes_as_best_effort(*query);
  }

  void hunt_as_named() {
    if (!can_hunt())
      throw BadInputAt({.key = "scanner"},
                       "a hunt looks only for the best farms or groups of all seeds");
    if (std::isinf(limit_)) throw BadInputAt({.key = "stop-after"}, "a hunt needs a time limit");
    runner_.hunt(false);
  }

  /// It hunts if no exact scanner would end in time, or takes the search at all.
  void choose_effort() try {
    for (const Query& query : likely_queries(question()))
      forecast_.expect({query.anchors(), runner_.plan(query).seconds},
                       runner_.learnt_pace().of_device(kCpu) * host_seconds(question(), query));
    if (forecast_.seconds() > limit_ && can_hunt()) runner_.hunt(true);
  } catch (const BadInputAt&) {
    if (std::isinf(limit_) || !can_hunt()) throw;
    runner_.hunt(false);
  }

  Reply orders(const Call& call) {
    Reply reply = runner_.hand_out(call);
    if (!runner_.is_best_effort()) {
      const auto [seconds, is_least] = forecast_.left(runner_.stages(), runner_.job());
      reply.fields["left"] = {{"seconds", seconds}, {"isLeast", is_least}};
    } else if (best_) {
      reply.fields["best"] = question().title_of(*best_);
    }
    return reply;
  }

  /// Throws NotYet until the answer is there, as the next one does.
  Reply answer_search(Answer& answer) {
    const Question& asked = question();
    Leaders leaders{{asked.ranking(), asked.keep()}, answer.surveys()};
    leaders.top.offer(known_);
    Coverage::End end = Coverage::End::kFinished;
    try {
      if (answer.count() > 4 * kMostListed) throw BadInput(too_many_hits(asked));
      asked.keep() == 0 ? runner_.start_listing() : runner_.start_ranking(leaders.top);
      asked.keep() == 0 ? list_all(asked, runner_, answer) : find_leaders(asked, runner_, leaders);
    } catch (const OutOfTime&) {
      end = Coverage::End::kInterrupt;
    } catch (const ReplayingRunner::NotYet&) {
      best_ = leaders.top.first();
      if (runner_.job().is_on_gpu()) known_ = leaders.top.rows();
      throw;
    }
    answer.add(leaders.top.rows());
    answer.finish();
    runner_.verify(&answer);
    return reply_with_rows(experiment(), answer,
                           coverage_of(asked, runner_.scanned(), end, runner_.is_best_effort()));
  }

  Reply answer_recovery(const RecoveryRequest& request) {
    runner_.start_afresh();
    RecoveryReport report{request, recover(request.chunks, request.most_mismatches, runner_)};
    runner_.verify();
    if (report.recovery.was_stopped && !runner_.scanned().empty())
      report.covered = runner_.scanned().back() / 0x1p48;
    report.look_around({});
    return reply_with_seeds(report, keys_.at("chunks"));
  }

  Json keys_;
  std::vector<Row> known_;
  std::optional<RecoveryRequest> recovery_;
  double limit_;  ///< seconds
  ReplayingRunner runner_;
  Forecast forecast_;
  std::optional<Answer> answer_;
  std::optional<Row> best_;  ///< so far
};

}  // namespace

Reply estimate_search(const Call& call) {
  return {Ongoing(call).estimate()};
}

Reply advance_search(const Call& call) {
  static std::optional<Ongoing> ongoing;
  if (call.fields.contains("keys")) {
    std::vector<Row> known;
    if (ongoing && call.fields.contains("hasLostGpu")) known = ongoing->known();
    ongoing.emplace(call, std::move(known));
  }
  Reply reply = ongoing.value().advance(call);
  if (reply.fields.contains("answer")) ongoing.reset();
  return reply;
}

}  // namespace slimelab::host::web
