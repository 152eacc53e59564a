// A click on the map changes as little of the list's text as it can. Each edit that might do is
// read again, and the first is taken that changes the clicked chunk and no other.
#include "web/chunk_field.hpp"

#include <fmt/format.h>

#include <map>

#include "base/numbers.hpp"
#include "experiment/readers.hpp"
#include "search/recovery.hpp"
#include "web/address.hpp"

namespace slimelab::host::web {
namespace {

using Chunk = std::pair<int64_t, int64_t>;

/// Whether each is slime.
using Marks = std::map<Chunk, bool>;

/// Nothing if the text has only blanks and comments.
std::optional<ListedChunks> chunks_typed(const std::string& text) {
  const std::string file = chunks_file(text);
  const auto is_comment = [](const Line& line) { return line.text.starts_with('#'); };
  if (std::ranges::all_of(lines_of(file, ""), is_comment)) return std::nullopt;
  Inputs inputs{"recover", "", "", {{"chunks", file}}, std::nullopt};
  Notes notes;
  return read_chunk_list({Value::Kind::kText, {"chunks"}, "chunks", "chunks"}, {inputs, notes});
}

Marks marks_of(const std::optional<ListedChunks>& chunks) {
  Marks marks;
  for (const Cell& cell : chunks ? chunks->stencil.cells : std::vector<Cell>()) {
    const Point at = chunks->place_of(cell);
    marks[{at.x, at.z}] = cell.weight > 0;
  }
  return marks;
}

bool reads_as(const std::string& text, const Marks& marks) try {
  return marks_of(chunks_typed(text)) == marks;
} catch (const BadInput&) {
  return false;
}

std::string pair_text(Chunk chunk, bool is_slime) {
  return fmt::format("{},{}{}", chunk.first, chunk.second, is_slime ? "" : ",0");
}

/// An entry for a list of chunks, for one of blocks with heights, and for one of blocks without.
std::vector<std::string> spellings_of(Chunk chunk, bool is_slime) {
  const Chunk middle(chunk.first * kBlocksPerChunk + 8, chunk.second * kBlocksPerChunk + 8);
  return {pair_text(chunk, is_slime),
          fmt::format("{},0,{}{}", middle.first, middle.second, is_slime ? "" : ",noslime"),
          pair_text(middle, is_slime)};
}

std::vector<std::string> with_entry_added(const std::string& text, Chunk chunk) {
  const std::string before = text.substr(0, text.find_last_not_of("; \n") + 1);
  const bool is_one_line = before.find_first_of("#\n") == std::string::npos;
  const char* separator = before.empty() ? "" : is_one_line ? "; " : "\n";
  std::vector<std::string> texts;
  for (const std::string& entry : spellings_of(chunk, true))
    texts.push_back(fmt::format("{}{}{}", before, separator, entry));
  return texts;
}

/// The entry of a slime chunk becomes that of one without, and that of one without is removed.
std::vector<std::string> with_entry_changed(const std::string& text, Chunk chunk, bool is_slime) {
  std::vector<std::string> texts;
  for (size_t next = 0; (next = text.find_first_not_of("; \n", next)) != std::string::npos;) {
    const size_t start = next;
    next = std::min(text.find_first_of(text[start] == '#' ? "\n" : ";\n#", start), text.size());
    const size_t end = text.find_last_not_of(' ', next - 1) + 1;
    if (!reads_as(text.substr(start, end - start), {{chunk, is_slime}})) continue;
    const std::string before = text.substr(0, start);
    if (is_slime) {
      for (const std::string& entry : spellings_of(chunk, false))
        texts.push_back(fmt::format("{}{}{}", before, entry, text.substr(end)));
    } else if (const size_t rest = text.find_first_not_of("; \n", end); rest != std::string::npos) {
      texts.push_back(before + text.substr(rest));
    } else {
      texts.push_back(before.substr(0, before.find_last_not_of("; \n") + 1));
    }
  }
  return texts;
}

std::string as_comment_above(const std::string& typed, const Marks& marks) {
  std::string text;
  for (const std::string& line : split(typed, "\n"))
    text += (line.starts_with('#') ? "" : "# ") + line + '\n';
  std::vector<std::string> entries;
  for (const auto& [chunk, is_slime] : marks) entries.push_back(pair_text(chunk, is_slime));
  return text + joined(entries, "; ");
}

/// "12 slime chunks and 1 without. Add at least 3 more."
std::string tally_of(const ListedChunks& chunks) {
  const int32_t slime = chunks.stencil.highest_score();
  const int32_t bare = -chunks.stencil.lowest_score();
  const int32_t needed = Recovery{chunks}.chunks_needed_for(0);
  return fmt::format("{}{}{}.{}", counted(slime, "slime chunk"),
                     bare > 0 ? fmt::format(" and {} without", grouped(bare)) : "",
                     chunks.were_blocks ? ", from blocks" : "",
                     needed > 0 ? fmt::format(" Add at least {} more.", needed) : "");
}

}  // namespace

std::string rewritten(const std::string& typed, const ListedChunks& chunks) {
  return as_comment_above(typed, marks_of(chunks));
}

Reply read_typed_chunks(const Call& call) {
  const std::optional<ListedChunks> chunks = chunks_typed(call.fields.at("text"));
  Json listed = Json::array();
  for (const auto& [chunk, is_slime] : marks_of(chunks))
    listed.push_back({{"x", chunk.first}, {"z", chunk.second}, {"isSlime", is_slime}});
  return {{{"chunks", listed}, {"tally", chunks ? tally_of(*chunks) : ""}}};
}

// A click makes a chunk slime, a second not slime, and a third unknown again.
Reply click_chunk(const Call& call) {
  const std::string text = call.fields.at("text");
  const Chunk chunk(call.fields.at("x"), call.fields.at("z"));
  if (!contains(kWorld, chunk.first, chunk.second)) return {{{"text", text}}};
  Marks marks = marks_of(chunks_typed(text));
  const auto [mark, is_new] = marks.try_emplace(chunk, true);
  const std::vector<std::string> edits =
      is_new ? with_entry_added(text, chunk) : with_entry_changed(text, chunk, mark->second);
  if (!is_new && !std::exchange(mark->second, false)) marks.erase(mark);
  for (const std::string& edit : edits) {
    if (reads_as(edit, marks)) return {{{"text", edit}}};
  }
  return {{{"text", as_comment_above(text, marks)}}};
}

}  // namespace slimelab::host::web
