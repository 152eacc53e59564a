// The manual, followed as a reader would follow it. A block's language says what the reader does:
//
//   sh    runs it, in the folder where the last one ended
//   text  sees these lines, in this order, among those that the sh block before it has printed.
//         "..." stands for any text, and the widths of spaces do not count
//   yaml  saves it under the name in its first line, "# NAME"
//   py    the same. Blocks in `python` are for a notebook, and tests/python/ runs those
//   diff  edits the file in its first line, "--- NAME"; a line "@@" starts another edit
//
// Other blocks are not run. A command that needs other hardware, takes minutes or judges a time
// goes in a `console` block.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>

#include "experiment/keys.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

namespace slimelab::test::docs_test {
namespace {

using Lines = std::vector<std::string>;

fs::path source(const std::string& name) {
  return fs::path(SLIMELAB_SOURCE_DIR) / name;
}

Lines lines_of(std::istream&& stream) {
  Lines lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string joined(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

struct Block {
  std::string language;
  Lines lines{};
};

struct Page {
  Lines prose;
  std::vector<Block> blocks;

  explicit Page(const fs::path& file) {
    bool is_in_block = false;
    for (const std::string& line : lines_of(std::ifstream(file))) {
      if (line.starts_with("```")) {
        is_in_block = !is_in_block;
        if (is_in_block) blocks.push_back({line.substr(3)});
      } else {
        (is_in_block ? blocks.back().lines : prose).push_back(line);
      }
    }
  }

  /// The anchors that GitHub gives its headings.
  std::set<std::string> anchors() const {
    std::set<std::string> found;
    for (const std::string& line : prose) {
      if (!line.starts_with('#')) continue;
      std::string anchor;
      for (const unsigned char c : line.substr(line.find(' ') + 1)) {
        if (c == ' ') anchor += '-';
        if (std::isalnum(c) != 0 || c == '-' || c == '_') anchor += char(std::tolower(c));
      }
      found.insert(anchor);
    }
    return found;
  }
};

/// The words of a line, with one space between them.
std::string squeezed(const std::string& line) {
  std::istringstream words(line);
  std::string text;
  for (std::string word; words >> word;) text += (text.empty() ? "" : " ") + word;
  return text;
}

/// Whether `shown` is `printed`, with any text for each "...".
bool stands_for(std::string_view shown, std::string_view printed) {
  const size_t gap = shown.find("...");
  if (gap == std::string_view::npos) return shown == printed;
  if (!printed.starts_with(shown.substr(0, gap))) return false;
  for (size_t end = gap; end <= printed.size(); ++end) {
    if (stands_for(shown.substr(gap + 3), printed.substr(end))) return true;
  }
  return false;
}

/// The first line of `shown` that `printed` lacks in its turn, or "" if it has them all.
std::string first_missing(const Lines& shown, const std::string& printed) {
  const Lines lines = lines_of(std::istringstream(printed));
  auto next = lines.begin();
  for (const std::string& line : shown) {
    next = std::find_if(next, lines.end(), [&](const std::string& candidate) {
      return stands_for(squeezed(line), squeezed(candidate));
    });
    if (next == lines.end()) return line;
    ++next;
  }
  return "";
}

class Reader {
 public:
  Reader() { fs::create_directory_symlink(source("experiments"), box_.path("experiments")); }

  void follow(const Block& block) {
    INFO(joined(block.lines));
    if (block.language == "sh") run(joined(block.lines));
    if (block.language == "text") see(block.lines);
    if (block.language == "yaml" || block.language == "py")
      box_.write(file_of(block, "# "), joined(block.lines));
    if (block.language == "diff") edit(block);
  }

  int blocks_run() const { return blocks_run_; }

 private:
  void run(const std::string& commands) {
    REQUIRE_THAT(commands, !has("--fail-if-slower"));  // a busy machine would fail it
    const Ended ended =
        box_.shell(fmt::format("set -e -o pipefail\ncd '{}'\n{}printf %s \"$PWD\" > '{}'", folder_,
                               commands, box_.path(".folder").string()));
    INFO(ended.all());
    REQUIRE(ended.status == 0);
    printed_ = ended.out;
    folder_ = box_.read(".folder");
    ++blocks_run_;
  }

  void see(const Lines& shown) const {
    INFO(printed_);
    const std::string missing = first_missing(shown, printed_);
    INFO("It lacks: " << missing);
    CHECK(missing.empty());
  }

  void edit(const Block& block) const {
    const std::string file = file_of(block, "--- ");
    Lines lines(block.lines.begin() + 1, block.lines.end());
    lines.emplace_back("@@");
    std::string before;
    std::string after;
    for (const std::string& line : lines) {
      if (line == "@@") {
        REQUIRE_FALSE(before.empty());
        box_.edit(file, '\n' + before, '\n' + after);
        before = after = "";
        continue;
      }
      const std::string text = line.empty() ? "\n" : line.substr(1) + '\n';
      if (!line.starts_with('+')) before += text;
      if (!line.starts_with('-')) after += text;
    }
  }

  /// The file that a block names in its first line, after `mark`.
  std::string file_of(const Block& block, const std::string& mark) const {
    REQUIRE(block.lines.at(0).starts_with(mark));
    return fs::path(folder_) / block.lines[0].substr(mark.size());
  }

  Sandbox box_;
  std::string folder_ = box_.path();
  std::string printed_;
  int blocks_run_ = 0;
};

void follow(const std::string& name) {
  Reader reader;
  for (const Block& block : Page(source(name)).blocks) reader.follow(block);
  CHECK(reader.blocks_run() > 0);
}

std::vector<fs::path> all_pages() {
  std::vector<fs::path> pages{source("README.md")};
  for (const char* folder : {"docs", "archive", "plugins"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source(folder))) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
  }
  return pages;
}

}  // namespace

TEST_CASE("the README can be followed") {
  follow("README.md");
}

TEST_CASE("the guide for players can be followed") {
  follow("docs/players.md");
}

TEST_CASE("the guide to experiments can be followed") {
  follow("docs/experiments.md");
}

TEST_CASE("the guide to long runs can be followed") {
  follow("docs/long-runs.md");
}

TEST_CASE("the plugin tutorial can be followed") {
  follow("docs/plugins.md");
}

TEST_CASE("the guide to scanners in Python can be followed") {
  if (!fs::exists(root() / "bin/slimelab-python-worker"))
    return skip("the Python package was not built");
  follow("docs/python-scanners.md");
}

TEST_CASE("shown output may leave text out but not change it") {
  const std::string printed = "x   z\n1   2\n\n1 hit in 5 ms.\n";
  CHECK(first_missing({"x z", "1 hit in ... ms."}, printed).empty());
  CHECK(first_missing({"x z", "1 3"}, printed) == "1 3");
  CHECK(first_missing({"1 2", "x z"}, printed) == "x z");
  CHECK(first_missing({"1 hit"}, printed) == "1 hit");
  CHECK(first_missing({"1 hit ... s."}, printed) == "1 hit ... s.");
}

TEST_CASE("the manual has every key") {
  const std::string page = joined(Page(source("docs/keys.md")).prose);
  for (const Key& key : all_keys()) {
    INFO(key.name);
    CHECK(page.find(fmt::format("`{}`", key.name)) != std::string::npos);
  }
}

TEST_CASE("each link in the manual leads to a file and a heading") {
  const std::regex link(R"(\]\((?!http)([^)#]*)#?([^)]*)\))");
  int anchors = 0;
  for (const fs::path& page : all_pages()) {
    const std::string text = joined(Page(page).prose);
    for (std::sregex_iterator at(text.begin(), text.end(), link), end; at != end; ++at) {
      INFO(page << " links to " << at->str());
      const fs::path target = at->str(1).empty() ? page : page.parent_path() / at->str(1);
      CHECK(fs::exists(target));
      if (at->str(2).empty()) continue;
      CHECK(Page(target).anchors().contains(at->str(2)));
      ++anchors;
    }
  }
  CHECK(anchors > 0);
}

}  // namespace slimelab::test::docs_test
