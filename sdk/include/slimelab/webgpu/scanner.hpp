// The base of a scanner for WebGPU. It cuts each part into launches of about 50 ms, reads the hits
// back, and launches less at a time if they do not fit. Before it trusts a device with a shader, it
// asks for a piece of the query that it has worked out by itself.
//
// In prepare(), call begin(). In search(), call dispatch() for the kernels of a tile. The shader
// comes after rule.wgsl and tile.wgsl, which are in share/slimelab/src/webgpu/.
#pragma once

#include <deque>
#include <set>

#include "slimelab/bitmap/layout.hpp"
#include "slimelab/webgpu/launch.hpp"

namespace slimelab::webgpu {

/// For a bitmap::Layout.
extern const bitmap::Device kTiles;

class Scanner {
 public:
  static constexpr const char* kDevice = "webgpu";
  static Devices devices() { return cards(); }
  static void select_device(uint32_t index);
  static std::vector<Option> device_options();
  static void check_device_options(const Options& options);

  /// Hits are counted once they are read back, so plan a count as this list.
  static Query listing(Query query);

  Scanner();
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;
  virtual ~Scanner() = default;

  /// In a browser it returns whenever it would have to wait, and is called again for that part.
  void run(const Query& query, const Part& part, Sink& sink);

  /// The bindings from this one on are the scanner's own.
  static constexpr uint32_t kOwnBindings = 3;

  struct Buffer {
    uint64_t size;     ///< in words
    Words contents{};  ///< its first
  };

  /// The shader's `tile.own`.
  using Arguments = std::array<uint32_t, 12>;

  /// Adds a kernel for the tile that search() was given.
  void dispatch(const char* entry, std::array<uint32_t, 3> workgroups, const Arguments& own = {});

  /// Adds words to the shader's `extra` for this launch, and returns the index of the first.
  uint32_t attach(const Words& words);

 protected:
  /// Call it last in prepare(). The query outlives the scan.
  void begin(const Query& query, const Options& options, const bitmap::Layout& layout,
             std::string_view shader, std::vector<Buffer> buffers = {});

  /// Makes a buffer so large, from this launch on. One that grows loses what it holds.
  void reserve(uint32_t binding, uint64_t words);

  /// What the card allows a buffer, as far as it has told.
  uint64_t most_words() const { return most_words_; }

  const Query& query() const { return *query_; }
  const bitmap::Layout& layout() const { return layout_; }

  virtual void search(const bitmap::Tile& tile, int32_t threshold) = 0;

  /// A tile that does not is searched in halves.
  virtual bool fits(const bitmap::Tile& /*tile*/) const { return true; }

  /// The score that the shader should report for an anchor, if any.
  virtual std::optional<int32_t> expected(int64_t seed, int64_t x, int64_t z,
                                          int32_t threshold) const;

  /// Takes what the shader has reported.
  virtual void take(const Hit& hit, int32_t /*threshold*/, Sink& sink) const { sink.hit(hit); }

  /// The CPU's share of a part. It runs while the GPU works.
  virtual void run_beside(const bitmap::TileRange& /*piece*/, int32_t /*threshold*/,
                          Sink& /*sink*/) const {}

 private:
  /// Tiles that are searched for one threshold.
  struct Task {
    int32_t threshold;
    std::deque<bitmap::Tile> waiting{};
    std::vector<bitmap::Tile> launched{};
  };

  void set_exam();

  // These return false where a browser must wait.
  bool pass_exam();
  template <class Take, class Beside>
  bool work_on(Task& task, Take take_hits, Beside beside);

  void launch(Task& task);
  void read(uint64_t hits);
  std::vector<Hit> hits_in(const Words& words, const Task& task) const;

  std::unique_ptr<Card> card_;
  const Query* query_ = nullptr;
  bitmap::Layout layout_;
  std::set<std::string> trusted_;  ///< shaders

  std::optional<Task> exam_, part_;
  std::vector<Hit> right_answer_, given_answer_;

  Launch launch_;
  Words arguments_, extra_, tile_arguments_;
  bool is_waiting_ = false;
  uint64_t room_ = 0, last_hits_ = 0, most_words_ = kPromisedWords;
  double goal_seconds_ = 0;
  double timely_anchors_ = 0, roomy_anchors_ = 0;  ///< the most in a launch, for either reason
};

}  // namespace slimelab::webgpu
