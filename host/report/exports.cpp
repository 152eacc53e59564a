#include "report/exports.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "base/numbers.hpp"
#include "report/schematics.hpp"
#include "report/site_picture.hpp"

namespace slimelab::host {
namespace {

constexpr uint64_t kMostWaypoints = 1000;
constexpr size_t kLongestName = 200;

struct Exported {
  const Question& question;
  std::vector<Row> rows;
  std::string name;

  SitePlan plan() const { return {question, rows[0], name}; }

  /// A line for each row in the first one's world, from its name and the player's place.
  template <class Spell>
  std::string waypoints(Spell spell) const {
    std::string text;
    size_t number = 0;
    for (const Row& row : rows) {
      if (row.seed == rows[0].seed)
        text += spell(fmt::format("{} {}", name, ++number), site_of(question, row).stand);
    }
    return text;
  }
};

std::string for_xaero(const Exported& exported) {
  return "#waypoint:name:initials:x:y:z:color:disabled:type:set:rotate_on_tp:tp_yaw:visibility_"
         "type:destination\n" +
         exported.waypoints([](const std::string& name, const Block& at) {
           return fmt::format(
               "waypoint:{}:S:{}:{}:{}:10:false:0:gui.xaero_default:false:0:0:false\n",
               replaced(replaced(name, "§", "?"), ":", "§§"), at.x, at.y, at.z);
         });
}

std::string for_voxelmap(const Exported& exported) {
  return exported.waypoints([](const std::string& name, const Block& at) {
    return fmt::format(
        "name:{},x:{},z:{},y:{},enabled:true,red:0.0,green:1.0,blue:0.0,suffix:,world:,dimensions:"
        "overworld#\n",
        replaced(replaced(replaced(name, "~", "-"), ",", "~comma~"), ":", "~colon~"), at.x, at.z,
        at.y);
  });
}

std::string chunk_list(const Exported& exported) {
  std::string text = "x,z,min_block_x,min_block_z,max_block_x,max_block_z\n";
  for (const auto [x, z] : exported.plan().slime_chunks())
    text += fmt::format("{},{},{},{},{},{}\n", x, z, 16 * x, 16 * z, 16 * x + 15, 16 * z + 15);
  return text;
}

struct ExportFormat {
  std::string_view extension;
  bool needs_plan;
  std::string (*bytes)(const Exported&);
};

constexpr std::array<ExportFormat, 7> kExportFormats = {{
    {".txt", false, for_xaero},
    {".points", false, for_voxelmap},
    {".litematic", true, [](const Exported& exported) { return litematic_of(exported.plan()); }},
    {".mcfunction", true, [](const Exported& exported) { return commands_of(exported.plan()); }},
    {".csv", true, chunk_list},
    {".png", true, [](const Exported& exported) { return picture_of(exported.plan()).png(); }},
    {".svg", true, [](const Exported& exported) { return picture_of(exported.plan()).svg(); }},
}};

const ExportFormat& export_format(const fs::path& file) {
  const auto* found =
      std::ranges::find(kExportFormats, lower(file.extension().string()), &ExportFormat::extension);
  if (found != kExportFormats.end()) return *found;
  throw BadInput(
      fmt::format("cannot export {}: the name must end in .txt (Xaero's Minimap), .points "
                  "(VoxelMap), .litematic, .mcfunction, .csv, .png or .svg",
                  in_quotes(file.string())));
}

void refuse_to_overwrite(const fs::path& file) {
  if (exists(symlink_status(file)))
    throw BadInput(file.string() + " already exists, and slimelab overwrites nothing");
}

}  // namespace

void check_exports(const Experiment& experiment) {
  std::set<fs::path> seen;
  for (const fs::path& file : experiment.controls.exports) {
    const Question& question = experiment.cases[0].question;
    const Region box = question.footprint(true);
    const fs::path folder = absolute(file).parent_path();
    if (export_format(file).needs_plan && std::max(box.width, box.height) > SitePlan::kLargestSide)
      throw BadInput(fmt::format("cannot export {}: a plan is {} chunks across at most",
                                 file.string(), SitePlan::kLargestSide));
    if (experiment.cases.size() > 1)
      throw BadInput("an export is of one search, and this experiment has several cases");
    if (question.count_only())
      throw BadInput("an export needs places, and this search only counts");
    if (experiment.name.size() > kLongestName)
      throw BadInput(fmt::format("the name of an export has {} bytes at most", kLongestName));
    if (!seen.insert(absolute(file).lexically_normal()).second)
      throw BadInput(file.string() + " is exported twice");
    refuse_to_overwrite(file);
    if (!is_directory(folder) || access(folder.c_str(), W_OK) != 0)
      throw BadInput(fmt::format("cannot export {}: {} is no folder that can be written to",
                                 file.string(), folder.string()));
  }
}

void write_exports(const Results& results, const Context& context) {
  const Experiment& experiment = results.experiment;
  if (experiment.controls.exports.empty() || results.cases.empty()) return;
  if (results.count() == 0)
    return note(context, "warning: nothing was found, so nothing is exported.");

  const Question& question = results.question(0);
  const bool has_name =
      !experiment.name.empty() && experiment.name != results.record.inputs.command;
  Exported exported{question, {}, has_name ? one_line(experiment.name) : "Slime"};
  const Answer& answer = *results.cases[0].answer;
  const Ranking order = question.ranking().by == Ranking::By::kSeed
                            ? Ranking{Ranking::By::kDistance, question.center}
                            : question.ranking();
  for (size_t slice = 0; slice < answer.rows().slices() && (slice == 0 || question.pattern());
       ++slice) {
    std::ranges::copy(answer.rows().slice(slice), std::back_inserter(exported.rows));
    const auto end =
        exported.rows.begin() + std::min<int64_t>(std::ssize(exported.rows), kMostWaypoints);
    std::partial_sort(exported.rows.begin(), end, exported.rows.end(), order);
    exported.rows.erase(end, exported.rows.end());
  }
  const uint64_t waypoints = std::ranges::count(exported.rows, exported.rows[0].seed, &Row::seed);
  for (const fs::path& file : experiment.controls.exports) {
    const ExportFormat& format = export_format(file);
    refuse_to_overwrite(file);
    write_file(file, format.bytes(exported));
    note(context,
         one_line(fmt::format(
             "Wrote {}, with {} of {}{}.", file.string(),
             format.needs_plan ? "the first" : grouped(static_cast<int64_t>(waypoints)),
             counted(answer.count(), question.noun()),
             question.seeds.size() > 1 ? fmt::format(", for the seed {}", exported.rows[0].seed)
                                       : "")));
  }
}

}  // namespace slimelab::host
