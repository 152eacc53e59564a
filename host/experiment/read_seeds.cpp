#include "experiment/keys.hpp"
#include "experiment/pasted_seeds.hpp"
#include "experiment/readers.hpp"
#include "experiment/seed_list.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kLargestSeedFile = 16 * kMebibyte;

bool is_of_a_save(const fs::path& path) {
  std::error_code unreadable;
  const std::string name = lower(path.filename().string());
  return name.starts_with("level.dat") || name == "world_gen_settings.dat" ||
         is_name_of_zip(name) || exists(path / "level.dat", unreadable);
}

void add_seed_file(SeedList& seeds, const Value& name, Inputs& inputs) {
  if (inputs.folder && is_of_a_save(inputs.path_of(name))) {
    name.fail(in_quotes(name.text()) + " belongs to a save", "give it as " + key_ref("save"));
  }
  seeds.add_file(inputs.text_of(name, kLargestSeedFile), name.text());
}

void add_seeds(SeedList& seeds, const Value& value, Inputs& inputs) {
  if (!value.is_map()) {
    // A bare word is a seed's text, even if a folder has that name.
    const bool is_path = inputs.folder && value.text().find('/') != std::string::npos;
    if (is_path && is_of_a_save(inputs.path_of(value))) refuse_save(value.line());
    return seeds.add(value.line());
  }
  value.expect_keys({"from", "to", "file", "text"});
  if (const Value* file = value.find("file")) add_seed_file(seeds, *file, inputs);
  if (const Value* text = value.find("text")) seeds.add_text(text->line());
  if (value.find("from") != nullptr || value.find("to") != nullptr) {
    seeds.add_range(value.at("from").line(), value.at("to").line());
  }
}

}  // namespace

Seeds read_seeds(const Value& settings, const Game& game, Reading reading) {
  const Value* first = find_in_group(settings, Group::kSeeds);
  if (game.rule.is_bedrock) {
    if (first != nullptr && !game.facts.at("edition").is_from_save)
      reading.notes.emplace_back(
          "Bedrock Edition has the same slime chunks in every world, so the seed is not used.");
    return Seeds({SeedRange{0, 0}});
  }
  if (first == nullptr && game.seed) return Seeds({SeedRange{*game.seed, *game.seed}});
  if (first == nullptr)
    settings.fail("a seed is needed",
                  fmt::format("give {} or {}", key_ref("seed"), key_ref("save")));

  SeedList seeds(reading.notes);
  for (const Value& setting : settings.items) {
    if (!setting.key.starts_with("seed")) continue;
    for (const Value& value : setting.list()) {
      if (setting.key == "seed") add_seeds(seeds, value, reading.inputs);
      if (setting.key == "seed-text") seeds.add_text(value.line());
      if (setting.key == "seed-file") add_seed_file(seeds, value, reading.inputs);
    }
  }
  Seeds merged = seeds.merged(first->location);
  if (seeds.has_candidates() && merged.size() > 1 && reading.inputs.command != "map") {
    reading.notes.emplace_back(
        warning("these seeds are candidates for one world, and a row holds only if its seed is "
                "that world's. `slimelab recover` names the best site over all of them."));
  }
  return merged;
}

}  // namespace slimelab::host
