// The searches that find_answer() chooses from. `goal` is that of `question`.
#pragma once

#include "search/search.hpp"

namespace slimelab::host {

/// Every hit of a pattern search inside `window`, or their count.
void scan_patterns(const Question& question, const Region& window, QueryRunner& runner,
                   const HitSink& sink);

void list_rows(const PatternGoal& goal, const Question& question, QueryRunner& runner,
               Answer& answer);
void list_rows(const FarmGoal& goal, const Question& question, QueryRunner& runner, Answer& answer);
void list_rows(const ShapeGoal& goal, const Question& question, QueryRunner& runner,
               Answer& answer);

void find_top(const PatternGoal& goal, const Question& question, QueryRunner& runner,
              Leaders& leaders);
void find_top(const FarmGoal& goal, const Question& question, QueryRunner& runner,
              Leaders& leaders);
void find_top(const ShapeGoal& goal, const Question& question, QueryRunner& runner,
              Leaders& leaders);

void find_per_seed(const PatternGoal& goal, const Question& question, QueryRunner& runner,
                   Leaders& leaders);
void find_per_seed(const FarmGoal& goal, const Question& question, QueryRunner& runner,
                   Leaders& leaders);
void find_per_seed(const ShapeGoal& goal, const Question& question, QueryRunner& runner,
                   Leaders& leaders);

void find_frontier(const Question& question, QueryRunner& runner, Leaders& leaders);
void find_best_effort(const Question& question, QueryRunner& runner, Leaders& leaders);
void hunt_groups(const Question& question, const Query& query, QueryRunner& runner, TopK& top);

}  // namespace slimelab::host
