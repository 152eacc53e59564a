#pragma once

#include <map>
#include <mutex>

#include "query/site_survey.hpp"

namespace slimelab::host {

/// The surveys that a search has made of its rows. With biomes each takes milliseconds, so a table
/// does not make them again. Any number of threads may use it at once.
class SurveyBook {
 public:
  void keep(const Row& row, const Survey& survey) {
    const std::scoped_lock lock(mutex_);
    surveys_[key_of(row)] = survey;
  }

  Survey of(const Question& question, const Row& row) const {
    std::unique_lock lock(mutex_);
    if (const auto found = surveys_.find(key_of(row)); found != surveys_.end())
      return found->second;
    lock.unlock();
    return survey_site(site_of(question, row));
  }

 private:
  using Key = std::tuple<int64_t, int64_t, int64_t, uint16_t>;

  static Key key_of(const Row& row) {
    return {row.seed, row.block_x(), row.block_z(), row.stencil};
  }

  mutable std::mutex mutex_;
  std::map<Key, Survey> surveys_;
};

}  // namespace slimelab::host
