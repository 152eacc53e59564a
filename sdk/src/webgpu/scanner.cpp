#include "slimelab/webgpu/scanner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "rule.wgsl.hpp"
#include "slimelab/bedrock.hpp"
#include "slimelab/cuda/pacer.hpp"
#include "slimelab/webgpu/prices.hpp"
#include "tile.wgsl.hpp"

namespace slimelab::webgpu {

using bitmap::Tile;

const bitmap::Device kTiles{
    .prices = kBitmapPrices,
    .tile_words = 0.9 * kWantedWords,
    .usual_columns = 736,  // so that workgroups of 124, 128 and 256 columns are nearly full
    .most_columns = 1 << 16,
    .repeats_across = bitmap::kMostRepeats};

namespace {

constexpr uint32_t kHitWords = 4;  // and one such place holds their number
constexpr uint32_t kExtraBinding = 2;
constexpr size_t kMostTiles = 256;  // in a launch

/// Those of one word with all its repeats, which cannot be halved.
constexpr int64_t kFewestAnchors = bitmap::kWordBits * bitmap::kMostRepeats * bitmap::kMostRepeats;

/// The first launch is as short as it should be on a card that is so many times slower than
/// planned.
constexpr double kSlowestCard = 512;
constexpr double kMostGrowth = 8;  // from one launch to the next

thread_local uint32_t chosen_card = 0;

uint64_t room_in(const Options& options) {
  return options.integer("buffer", kFewestAnchors, kPromisedWords / kHitWords - 1);
}

double anchors_in(const Tile& tile) {
  return 1.0 * tile.seeds * tile.x.length * tile.x.repeats * tile.z.length * tile.z.repeats;
}

void add_span(Words& words, const bitmap::Span& span) {
  words.insert(words.end(),
               {static_cast<uint32_t>(span.start), span.length, span.repeats,
                static_cast<uint32_t>(std::max(span.anchors_from(span.repeats - 1, 0), 0))});
}

/// As a Long of rule.wgsl.
void add_long(Words& words, uint64_t number) {
  words.insert(words.end(),
               {static_cast<uint32_t>(number & 0xFFFF), static_cast<uint32_t>(number >> 16)});
}

/// For each range of a tile's seeds: where it starts among them, and its first seed.
Words runs_of(const Seeds& seeds, const Tile& tile) {
  Words words;
  auto run = std::ranges::upper_bound(seeds.runs(), tile.first_seed, {}, &SeedRun::index) - 1;
  for (; run != seeds.runs().end() && run->index < tile.first_seed + tile.seeds; ++run) {
    const uint64_t index = std::max(run->index, tile.first_seed);
    words.push_back(static_cast<uint32_t>(index - tile.first_seed));
    add_long(words, static_cast<uint64_t>(run->first) + (index - run->index));
  }
  return words;
}

template <class Visit>
void for_each_on(const bitmap::Span& span, Visit visit) {
  for (uint32_t repeat = 0; repeat < span.repeats; ++repeat) {
    for (int32_t offset = 0; offset < span.anchors_from(repeat, 0); ++offset)
      visit(span.at(repeat, offset));
  }
}

auto key_of(const Hit& hit) {
  return std::tuple(hit.seed, hit.x, hit.z, hit.score);
}

[[noreturn]] void distrust() {
  throw std::runtime_error(
      "the device has given a wrong answer to a known question, so it is not used");
}

}  // namespace

void Scanner::select_device(uint32_t index) {
  chosen_card = index;
}

std::vector<Option> Scanner::device_options() {
  return {cuda::Pacer::option(),
          Option::integer("buffer", 1 << 20, "the hits that one launch may report")};
}

void Scanner::check_device_options(const Options& options) {
  cuda::Pacer::launch_seconds(options);
  room_in(options);
}

Query Scanner::listing(Query query) {
  query.count_only = false;
  return query;
}

Scanner::Scanner() : card_(open_card(chosen_card)) {}

void Scanner::begin(const Query& query, const Options& options, const bitmap::Layout& layout,
                    std::string_view shader, std::vector<Buffer> buffers) {
  query_ = &query;
  layout_ = layout;
  room_ = room_in(options);
  goal_seconds_ = cuda::Pacer::launch_seconds(options);
  timely_anchors_ = query.anchors() / layout.seconds() * goal_seconds_ / kSlowestCard;
  roomy_anchors_ = INFINITY;
  is_waiting_ = false;
  part_.reset();

  launch_ = {};
  launch_.shader =
      std::string("const BEDROCK = ") + (query.rule().is_bedrock ? "true;\n" : "false;\n");
  launch_.shader.append(shaders::rule).append(shaders::tile).append(shader);
  launch_.buffers = {Launch::kArgumentWords, (room_ + 1) * kHitWords, 1};
  for (Buffer& buffer : buffers) {
    if (!buffer.contents.empty())
      launch_.writes.push_back(
          {static_cast<uint32_t>(launch_.buffers.size()), std::move(buffer.contents)});
    launch_.buffers.push_back(std::max<uint64_t>(buffer.size, kHitWords));
  }
  set_exam();
  pass_exam();
}

std::optional<int32_t> Scanner::expected(int64_t seed, int64_t x, int64_t z,
                                         int32_t threshold) const {
  int32_t score = 0;
  for (const auto& [dx, dz, weight] : query_->stencil().cells) {
    const bool is_slime_there = query_->rule().is_bedrock
                                    ? is_bedrock_slime(bedrock_key(x + dx, z + dz))
                                    : is_slime(seed, x + dx, z + dz, query_->salt());
    if (is_slime_there) score += weight;
  }
  return score >= threshold ? std::optional(score) : std::nullopt;
}

/// The question is for the best anchors of a small tile. It is asked with each query until it has
/// had enough of them.
void Scanner::set_exam() {
  constexpr size_t kEnoughHits = 32;
  exam_.reset();
  if (trusted_.contains(launch_.shader)) return;
  const double most_tests = query_->rule().is_bedrock ? 1e5 : 4e6;
  Tile tile = layout_.largest_tile();
  while (tile.slices() > 1 && anchors_in(tile) * (query_->stencil().cells.size() + 10) > most_tests)
    tile = tile.slice(0, tile.slices() / 2);

  std::vector<Hit> all;
  for (uint64_t index = 0; index < tile.seeds; ++index) {
    const int64_t seed = query_->seeds[index];
    for_each_on(tile.x, [&](int64_t x) {
      for_each_on(tile.z, [&](int64_t z) {
        if (const auto score = expected(seed, x, z, INT32_MIN))
          all.push_back({seed, static_cast<int32_t>(x), static_cast<int32_t>(z), *score, 0});
      });
    });
  }
  std::ranges::sort(all, std::greater(), &Hit::score);
  const int32_t threshold = all.empty() ? 1 : all[std::min(all.size(), kEnoughHits) - 1].score;
  std::erase_if(all, [&](const Hit& hit) {
    return hit.score < threshold || !expected(hit.seed, hit.x, hit.z, threshold);
  });
  right_answer_ = std::move(all);
  given_answer_.clear();
  exam_ = {threshold, {tile}};
}

bool Scanner::pass_exam() {
  constexpr size_t kTellingHits = 4;
  if (!exam_) return true;
  if (!work_on(
          *exam_, [&](const Hit& hit) { given_answer_.push_back(hit); }, [] {}))
    return false;
  for (std::vector<Hit>* answer : {&right_answer_, &given_answer_})
    std::ranges::sort(*answer, {}, key_of);
  if (!std::ranges::equal(right_answer_, given_answer_, {}, key_of, key_of)) distrust();
  if (right_answer_.size() >= kTellingHits) trusted_.insert(launch_.shader);
  exam_.reset();
  return true;
}

void Scanner::run(const Query& /*query*/, const Part& part, Sink& sink) {
  if (!pass_exam()) return;
  const bitmap::TileRange piece = layout_.piece(part.index);
  bool is_first = !part_;
  if (is_first) {
    part_ = {part.threshold()};
    layout_.for_each_tile(piece, [&](const Tile& tile) { part_->waiting.push_back(tile); });
  }
  Task& task = part_.value();
  const auto beside = [&] {
    if (std::exchange(is_first, false)) run_beside(piece, task.threshold, sink);
  };
  if (work_on(
          task, [&](const Hit& hit) { take(hit, task.threshold, sink); }, beside))
    part_.reset();
}

template <class Take, class Beside>
bool Scanner::work_on(Task& task, Take take_hit, Beside beside) {
  while (is_waiting_ || !task.waiting.empty()) {
    if (!is_waiting_) launch(task);
    beside();
    const std::optional<Outcome> outcome = card_->outcome();
    if (!outcome) return false;
    is_waiting_ = false;
    most_words_ = std::min(outcome->most_words, kWantedWords);

    const uint64_t count = last_hits_ = outcome->words.at(0);
    double anchors = 0;
    for (const Tile& tile : task.launched) anchors += anchors_in(tile);
    if (!launch_.dispatches.empty()) {
      // A short launch is mostly overhead, so it can show that a card is fast, but not that it is
      // slow.
      const double seen = anchors * std::min(goal_seconds_ / outcome->seconds, kMostGrowth);
      timely_anchors_ =
          outcome->seconds < goal_seconds_ / 4 ? std::max(timely_anchors_, seen) : seen;
      roomy_anchors_ = count > room_ / 4 ? anchors * room_ / count / 2 : 2 * roomy_anchors_;
    }
    if (count > room_) {
      if (task.launched.size() == 1 && task.launched[0].slices() == 1)
        throw std::runtime_error("the device cannot search even one word of anchors");
      task.waiting.insert(task.waiting.begin(), task.launched.begin(), task.launched.end());
    } else if ((count + 1) * kHitWords > outcome->words.size()) {
      launch_.dispatches.clear();
      read(count);
    } else {
      for (const Hit& hit : hits_in(outcome->words, task)) take_hit(hit);
    }
  }
  return true;
}

void Scanner::launch(Task& task) {
  const double most = std::min(std::max<double>(timely_anchors_, kFewestAnchors), roomy_anchors_);
  task.launched.clear();
  launch_.dispatches.clear();
  for (double anchors = 0; !task.waiting.empty() && task.launched.size() < kMostTiles;) {
    const Tile tile = task.waiting.front();
    if (anchors > 0 && anchors + anchors_in(tile) > most) break;
    if (tile.slices() > 1 && (anchors_in(tile) > most || !fits(tile))) {
      task.waiting.front() = tile.slice(tile.slices() / 2, tile.slices());
      task.waiting.push_front(tile.slice(0, tile.slices() / 2));
      continue;
    }
    task.waiting.pop_front();
    task.launched.push_back(tile);
    anchors += anchors_in(tile);

    const Words runs = runs_of(query_->seeds, tile);
    tile_arguments_.clear();  // in the order of struct Tile, in tile.wgsl
    add_span(tile_arguments_, tile.x);
    add_span(tile_arguments_, tile.z);
    add_long(tile_arguments_, query_->salt().scramble);
    tile_arguments_.insert(
        tile_arguments_.end(),
        {static_cast<uint32_t>(task.threshold), static_cast<uint32_t>(room_), tile.seeds,
         static_cast<uint32_t>(tile.first_seed - task.launched[0].first_seed), attach(runs),
         static_cast<uint32_t>(runs.size() / 3), tile.seed_columns(), tile.pitch(), tile.rows(),
         tile.layers()});
    search(tile, task.threshold);
  }
  reserve(0, arguments_.size());
  reserve(kExtraBinding, extra_.size());
  launch_.writes.push_back({0, std::exchange(arguments_, {})});
  launch_.writes.push_back({Launch::kReadBinding, {0}});
  launch_.writes.push_back({kExtraBinding, std::exchange(extra_, {})});
  read(std::min(2 * last_hits_ + 1024, room_));
}

void Scanner::reserve(uint32_t binding, uint64_t words) {
  launch_.buffers.at(binding) = std::max(launch_.buffers.at(binding), words);
}

void Scanner::read(uint64_t hits) {
  launch_.words_to_read = (hits + 1) * kHitWords;
  card_->start(launch_);
  launch_.writes.clear();
  is_waiting_ = true;
}

void Scanner::dispatch(const char* entry, std::array<uint32_t, 3> workgroups,
                       const Arguments& own) {
  launch_.dispatches.push_back({entry, workgroups});
  arguments_.insert(arguments_.end(), tile_arguments_.begin(), tile_arguments_.end());
  arguments_.insert(arguments_.end(), own.begin(), own.end());
  arguments_.resize(launch_.dispatches.size() * Launch::kArgumentWords);
}

uint32_t Scanner::attach(const Words& words) {
  extra_.insert(extra_.end(), words.begin(), words.end());
  return static_cast<uint32_t>(extra_.size() - words.size());
}

/// The first is worked out again, in case the device has gone wrong since its exam.
std::vector<Hit> Scanner::hits_in(const Words& words, const Task& task) const {
  std::vector<Hit> hits(words[0]);
  for (const uint32_t* next = words.data(); Hit & hit : hits) {
    next += kHitWords;
    const uint64_t index = task.launched[0].first_seed + static_cast<int32_t>(next[0]);
    if (index >= query_->seeds.size()) distrust();
    hit = {query_->seeds[index], static_cast<int32_t>(next[1]), static_cast<int32_t>(next[2]),
           static_cast<int32_t>(next[3]), 0};
  }
  if (!hits.empty() &&
      expected(hits[0].seed, hits[0].x, hits[0].z, task.threshold) != hits[0].score)
    distrust();
  return hits;
}

}  // namespace slimelab::webgpu
