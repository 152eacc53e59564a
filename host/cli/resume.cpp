#include "api/search.hpp"
#include "record/folder.hpp"

namespace slimelab::host {
namespace {

int resume_run(const Arguments& arguments) {
  Controls controls = read_controls(arguments.flags, {});
  MpiSession mpi(controls);
  if (mpi.has_served()) return kDone;

  const fs::path folder = arguments.words[0];
  Journal journal(folder);
  const Json about = journal.about();
  Inputs inputs = load_inputs(folder, about.at("inputs"));
  Experiment experiment = read_experiment(inputs, folder / kExperimentFile);
  experiment.name = about.at("name");

  if (arguments.flags.find("format") == nullptr) controls.format = about.at("format");
  if (controls.plugin_dirs.empty()) {
    for (const std::string dir : about.at("plugin_dirs")) controls.plugin_dirs.emplace_back(dir);
  }
  experiment.controls = controls;
  size_t index = 0;
  for (Case& this_case : experiment.cases) {
    read_resources(arguments.flags, this_case.resources);
    for (ScannerRequest& scanner : this_case.scanners) {
      scanner.library = about.at("libraries").at(index++).get<std::string>();
    }
  }

  Search search(experiment, inputs, mpi.cluster(), folder, std::move(journal));
  print_results(search.run(), controls.format);
  return search.conclude();
}

}  // namespace

Command resume_command() {
  return {"resume",
          "DIR",
          "Finish a run that was interrupted",
          "slimelab resume runs/2026-10-07-find --threads 4",
          flags_of({}, {"threads", "gpus", "plugin-dir", "time-limit", "mpi", "format"}),
          resume_run};
}

}  // namespace slimelab::host
