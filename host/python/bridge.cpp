// A scanner in Python, behind the plugin ABI. The ABI's functions have no argument to tell one
// plugin from another, so a process serves one script. slimelab/_worker.py is the other end.
#include <pybind11/stl.h>

#include "bindings.hpp"
#include "slimelab/lab/worker.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/tiling.hpp"

namespace slimelab::python {
namespace {

py::handle script;  // a Script, which lives as long as the process

/// Takes the GIL for `call`, and turns what the script raises into what a C++ scanner would throw.
template <class Call>
auto in_python(Call call) {
  py::gil_scoped_acquire gil;
  gil.inc_ref();  // a thread keeps its state, and with it such things as the current GPU
  try {
    return call();
  } catch (const py::error_already_set& raised) {
    const py::object worker = py::module_::import("slimelab._worker");
    if (raised.matches(worker.attr("Declined"))) throw Declined(py::str(raised.value()));
    if (raised.matches(worker.attr("BadOption"))) throw BadOption(py::str(raised.value()));
    throw std::runtime_error(bytes_of(worker.attr("explain")(raised.value(), raised.trace())));
  }
}

struct Scanner : CpuScanner {
  static Description describe() {
    return in_python([] {
      const auto attribute = [](const char* name) { return bytes_of(script.attr(name)); };
      Description about{attribute("name"), attribute("version"), attribute("summary"),
                        script.attr("features").cast<uint64_t>()};
      for (const py::handle option : script.attr("declared_options")()) {
        const auto [type, name, help, value, choices] =
            option.cast<std::tuple<int32_t, std::string, std::string, std::string, std::string>>();
        about.options.push_back({type, name, help, value, choices});
      }
      return about;
    });
  }

  static Devices devices() {
    return in_python([] {
      const auto [count, names] = script.attr("devices")().cast<std::pair<uint32_t, std::string>>();
      return Devices{count, names};
    });
  }

  static void select_device(uint32_t index) {
    in_python([&] { script.attr("select_device")(index); });
  }

  static Plan plan(const Query& query, const Options& options) {
    return in_python([&] {
      const auto [parts, seconds] =
          script.attr("plan")(query, options.values).cast<std::pair<uint64_t, double>>();
      return Plan{parts, seconds};
    });
  }

  static void prepare(const Query& query, const Options& options) {
    in_python([&] { script.attr("prepare")(query, options.values); });
  }

  static void run(const Query& query, const Part& part, Sink& sink) {
    in_python([&] {
      const std::vector thresholds(part.thresholds, part.thresholds + query.stencils.size());
      script.attr("run")(part.index, thresholds,
                         py::cast(sink, py::return_value_policy::reference));
    });
  }
};

const slimelab_scanner* load(const std::filesystem::path& file) {
  static std::string device;
  static std::string build;
  in_python([&] {
    script = py::module_::import("slimelab._worker").attr("Script")(text(file)).release();
    device = bytes_of(script.attr("device"));
    build = bytes_of(script.attr("build"));
  });
  static slimelab_scanner scanner = *detail::Adapter<Scanner>::scanner();
  scanner.device = device.c_str();
  scanner.build = build.c_str();
  return &scanner;
}

/// The width, the height, the threshold, and the bytes of the cells.
py::list stencils_of(const Query& query) {
  py::list stencils;
  for (const Stencil& one : query.stencils) {
    const py::bytes cells(reinterpret_cast<const char*>(one.cells.data()),
                          one.cells.size() * sizeof(Cell));
    stencils.append(py::make_tuple(one.width, one.height, one.threshold, cells));
  }
  return stencils;
}

py::list ranges_of(const Query& query) {
  py::list ranges;
  for (const auto& [first, last] : query.seeds.ranges()) ranges.append(py::make_tuple(first, last));
  return ranges;
}

std::array<int64_t, 4> sides_of(const Region& region) {
  return {region.x0, region.z0, region.width, region.height};
}

}  // namespace

void bind_bridge(py::module_& module) {
  py::register_exception<Declined>(module, "Declined");
  py::class_<Query>(module, "Query")
      .def("stencils", stencils_of)
      .def("ranges", ranges_of)
      .def("seed_count", [](const Query& query) { return query.seeds.size(); })
      .def("seed", [](const Query& query, uint64_t index) { return query.seeds[index]; })
      .def("region", [](const Query& query) { return sides_of(query.region); })
      .def("rule", [](const Query& query) {
        return std::pair(query.rule().salt, query.rule().is_bedrock);
      });
  py::class_<Tiling>(module, "Tiling")
      .def(py::init<const Query&, double, int64_t>())
      .def("parts", &Tiling::parts)
      .def("piece", [](const Tiling& tiling, uint64_t part) {
        const auto [first_seed, seed_count, region] = tiling[part];
        return std::tuple(first_seed, seed_count, sides_of(region));
      });
  py::class_<Sink>(module, "Sink")
      .def("hits",
           [](Sink& sink, const py::buffer& bytes) {
             const py::buffer_info hits = bytes.request();
             sink.hits({static_cast<const Hit*>(hits.ptr), hits.size / sizeof(Hit)});
           })
      .def("count_only", &Sink::count_only)
      .def("count", &Sink::count)
      .def("device_time", &Sink::device_time)
      .def("phase_time", &Sink::phase_time)
      .def("largest", &Sink::largest)
      .def("total", &Sink::total);
  module.def(
      "serve", [](const std::string& argument) { serve_as_worker(argument, load); },
      py::call_guard<py::gil_scoped_release>());
}

}  // namespace slimelab::python
