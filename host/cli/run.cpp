#include "api/search.hpp"
#include "base/unicode.hpp"
#include "experiment/yaml.hpp"
#include "record/folder.hpp"

namespace slimelab::host {
namespace {

int run_experiment(const Arguments& arguments) {
  if (arguments.words.empty() && arguments.flags.items.empty()) {
    throw BadInput(
        "run needs an experiment file, as in: slimelab run experiments/fft-vs-direct.yaml");
  }
  if (arguments.words.empty()) return search_by_flags("run", arguments.flags);

  const fs::path file = arguments.words[0];
  const Value lasting = lasting_flags(arguments.flags);
  Inputs inputs{"run",
                read_file(file, kLargestExperimentFile),
                lasting.items.empty() ? "" : yaml_text(lasting),
                {},
                file.parent_path()};
  Experiment experiment =
      read_experiment(parse_yaml(decode(inputs.experiment, file), file), arguments.flags, inputs);
  if (experiment.name.empty()) experiment.name = file.stem();
  return search_and_print(experiment, inputs);
}

}  // namespace

Command run_command() {
  using enum Group;
  return {"run",
          "[FILE]",
          "Run an experiment file and write a run folder; flags override its keys",
          "slimelab run experiments/fft-vs-direct.yaml --repeats 3",
          flags_of({kAbout, kSeeds, kRegion, kPattern, kMatching, kFarm, kScanners, kTiming, kRun}),
          run_experiment};
}

}  // namespace slimelab::host
