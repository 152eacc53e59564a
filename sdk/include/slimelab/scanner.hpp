// What a scanner written in C++ sees. A scanner is a default-constructible class:
//
//   struct Mine : slimelab::CpuScanner {            // or slimelab::cuda::Scanner
//     static Description describe();
//     static Plan plan(const Query&, const Options&);
//     void prepare(const Query&, const Options&);   // optional
//     void run(const Query&, const Part&, Sink&);
//   };
//   SLIMELAB_PLUGIN(Mine)                           // from slimelab/plugin.hpp
//
// Each function may throw. abi.h says when each is called and what it may keep.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "slimelab/abi.h"
#include "slimelab/count_by.hpp"
#include "slimelab/query.hpp"

namespace slimelab {

/// The method does not take this query, or cannot run on this machine. The text says why.
struct Declined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The user's options make no sense, or none for this query.
struct BadOption : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr uint64_t kManyStencils = SLIMELAB_FEATURE_MANY_STENCILS;
inline constexpr uint64_t kCount = SLIMELAB_FEATURE_COUNT;
inline constexpr uint64_t kCountBy = SLIMELAB_FEATURE_COUNT_BY;
inline constexpr uint64_t kBestEffort = SLIMELAB_FEATURE_BEST_EFFORT;
inline constexpr uint64_t kSalt = SLIMELAB_FEATURE_SALT;
inline constexpr uint64_t kBedrock = SLIMELAB_FEATURE_BEDROCK;
inline constexpr uint64_t kGroups = SLIMELAB_FEATURE_GROUPS;

struct Option {
  int32_t type = SLIMELAB_OPTION_TEXT;
  std::string name{}, help{}, default_value{}, choices{};

  static Option integer(std::string name, int64_t value, std::string help) {
    return {SLIMELAB_OPTION_INTEGER, std::move(name), std::move(help), std::to_string(value)};
  }
  static Option number(std::string name, std::string value, std::string help) {
    return {SLIMELAB_OPTION_NUMBER, std::move(name), std::move(help), std::move(value)};
  }
  static Option boolean(std::string name, bool value, std::string help) {
    return {SLIMELAB_OPTION_BOOLEAN, std::move(name), std::move(help), value ? "true" : "false"};
  }
  static Option text(std::string name, std::string value, std::string help) {
    return {SLIMELAB_OPTION_TEXT, std::move(name), std::move(help), std::move(value)};
  }
  /// `choices` are separated by '|', and the first is the default.
  static Option choice(std::string name, const std::string& choices, std::string help) {
    return {SLIMELAB_OPTION_CHOICE, std::move(name), std::move(help),
            choices.substr(0, choices.find('|')), choices};
  }
};

/// The value of each of a scanner's options, by name.
struct Options {
  std::map<std::string, std::string> values;

  const std::string& text(const std::string& name) const { return values.at(name); }
  int64_t integer(const std::string& name) const { return std::stoll(text(name)); }
  double number(const std::string& name) const { return std::stod(text(name)); }
  bool boolean(const std::string& name) const { return text(name) == "true"; }

  /// Throws BadOption unless the value lies from `least` to `most`.
  int64_t integer(const std::string& name, int64_t least, int64_t most) const {
    const int64_t value = integer(name);
    if (value >= least && value <= most) return value;
    throw BadOption(name + " must be from " + std::to_string(least) + " to " +
                    std::to_string(most) + ", not " + text(name));
  }
};

struct Description {
  std::string name{};
  std::string version{};
  std::string summary{};
  uint64_t features = 0;  ///< kManyStencils, kCount and the like
  std::vector<Option> options{};
};

struct Plan {
  uint64_t parts = 0;
  double seconds = 0;  ///< all parts, on one recent core or one H100
  double setup_seconds = 0;
};

struct Part {
  uint64_t index = 0;
  const int32_t* thresholds = nullptr;

  /// The stencil's threshold, or a higher one if the host has raised it since.
  int32_t threshold(size_t stencil = 0) const { return thresholds[stencil]; }
};

/// Takes a part's results. For a query that only counts, it counts the hits that it is given, so
/// any scanner that uses it can claim kCount and kCountBy.
class Sink {
 public:
  Sink(const slimelab_sink& host, bool count_only) : host_(host), count_only_(count_only) {}

  Sink(const slimelab_sink& host, const Query& query)
      : host_(host),
        count_by_(host.size > offsetof(slimelab_sink, count_by) ? CountBy{host.count_by}
                                                                : CountBy::kNothing),
        count_only_(query.count_only && count_by_ == CountBy::kNothing),
        keys_(count_by_, query),
        bins_(count_by_ == CountBy::kScore ? keys_.size_up_to(kMostBins) : 0) {}

  /// Whether the number of hits is all that it wants. Not so if it counts them by keys.
  bool count_only() const { return count_only_; }

  CountBy count_by() const { return count_by_; }
  const KeyRange& keys() const { return keys_; }

  void hit(int64_t seed, int64_t x, int64_t z, int32_t score, uint32_t stencil = 0) {
    hit({seed, static_cast<int32_t>(x), static_cast<int32_t>(z), score, stencil});
  }
  void hit(const Hit& one) { hits({&one, 1}); }
  void hits(std::span<const Hit> many) {
    if (count_only_) return count(many.size());
    if (count_by_ == CountBy::kNothing) return host_.hits(host_.context, many.data(), many.size());
    for (const Hit& one : many) count_under(count_key(count_by_, one), 1);
  }

  /// Counts hits without naming them. Only if count_only().
  void count(uint64_t number) { host_.count(host_.context, number); }

  /// Counts hits that have one key. Only if there is a count_by().
  void count_under(int64_t key, uint64_t number) {
    const uint64_t bin = static_cast<uint64_t>(key) - static_cast<uint64_t>(keys_.first);
    if (bin < bins_.size()) {
      bins_[bin] += number;
      return;
    }
    if (key != last_key_) pass_on(last_key_, std::exchange(under_last_key_, 0));
    last_key_ = key;
    under_last_key_ += number;
  }

  /// Passes on the counts that it holds back. SLIMELAB_PLUGIN calls it after each part.
  void flush() {
    pass_on(last_key_, std::exchange(under_last_key_, 0));
    int64_t key = keys_.first;
    for (auto& bin : bins_) pass_on(key++, std::exchange(bin, 0));
  }

  void device_time(double seconds) { host_.device_time(host_.context, seconds); }

  /// Adds to the time of a named phase of the work. Phase and cuda::Phases measure it for you.
  void phase_time(const std::string& name, double seconds) {
    total((SLIMELAB_PHASE_PREFIX + name).c_str(), seconds);
  }

  /// Times a phase until it is destroyed, which costs about 0.1 microseconds.
  class Phase {
   public:
    Phase(Sink& sink, const char* name) : sink_(sink), name_(name) {}
    Phase(const Phase&) = delete;
    Phase& operator=(const Phase&) = delete;
    ~Phase() {
      sink_.phase_time(name_, std::chrono::duration<double>(Clock::now() - start_).count());
    }

   private:
    using Clock = std::chrono::steady_clock;
    Sink& sink_;
    const char* name_;
    Clock::time_point start_ = Clock::now();
  };

  /// `const auto timer = sink.phase("draw");`
  [[nodiscard]] Phase phase(const char* name) { return {*this, name}; }

  /// Figures of the scanner's own. The record keeps their maximum or their sum over the parts.
  void largest(const char* name, double value) {
    host_.figure(host_.context, name, value, SLIMELAB_FIGURE_MAX);
  }
  void total(const char* name, double value) {
    host_.figure(host_.context, name, value, SLIMELAB_FIGURE_SUM);
  }

 private:
  static constexpr uint64_t kMostBins = 1 << 16;

  void pass_on(int64_t key, uint64_t number) const {
    if (number != 0) host_.count_under(host_.context, key, number);
  }

  const slimelab_sink& host_;
  CountBy count_by_ = CountBy::kNothing;
  bool count_only_;
  KeyRange keys_;
  /// By score, as scores come mixed; other keys come in runs. Their type aliases no other member's.
  std::vector<unsigned long long> bins_;
  int64_t last_key_ = 0;
  uint64_t under_last_key_ = 0;
};

/// The devices that a scanner can use on this machine.
struct Devices {
  uint32_t count = 1;   ///< 0 if the machine has none; throw Declined if it has one that is no use
  std::string names{};  ///< a line for each in index order, or why there are none
};

/// The base of a scanner that runs on the CPU.
struct CpuScanner {
  static constexpr const char* kDevice = "cpu";
  static Devices devices() { return {}; }
  static void select_device(uint32_t /*index*/) {}

  /// Options that every scanner of the device has, after its own.
  static std::vector<Option> device_options() { return {}; }
  static void check_device_options(const Options& /*options*/) {}

  void prepare(const Query& /*query*/, const Options& /*options*/) {}
};

}  // namespace slimelab
