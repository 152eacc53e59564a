// slimelab._core: the public library bound to Python. The package around it gives the
// functions their keywords, their types and their documentation.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>

#include "bindings.hpp"
#include "slimelab/lab.hpp"

namespace slimelab::python {
namespace {

Settings settings_of(const py::dict& map);

SettingValue value_of(py::handle value) {
  if (py::isinstance<py::str>(value)) return bytes_of(value);
  if (py::isinstance<py::dict>(value))
    return SettingValue::map(settings_of(value.cast<py::dict>()));
  SettingValue::List items;
  for (const py::handle item : value) items.push_back(value_of(item));
  return SettingValue::list(std::move(items));
}

Settings settings_of(const py::dict& map) {
  Settings settings;
  for (const auto& [key, value] : map) settings.push_back({bytes_of(key), value_of(value)});
  return settings;
}

/// max_hits=N, edition="bedrock"
std::string spell_as_keyword(const std::string& key, const std::string& value) {
  std::string keyword = key + '=';
  std::ranges::replace(keyword, '-', '_');
  if (value == "true") return keyword + "True";
  const bool is_word = std::ranges::any_of(value, [](char c) { return c >= 'a' && c <= 'z'; });
  return keyword + (is_word ? '"' + value + '"' : value);
}

void log(const py::object& listener, const Message& message) {
  listener.attr("note")(static_cast<int>(message.level), text(message.text(spell_as_keyword)));
}

/// One call into the library, which runs without the GIL and reports to a Python object. What that
/// object raises stops the call, and is raised again at its end.
class Call {
 public:
  explicit Call(py::object listener)
      : listener_(std::move(listener)),
        wants_progress_(listener_.attr("wants_progress").cast<bool>()) {}

  template <class Work>
  auto run(Work work) {
    try {
      auto value = [&] {
        const py::gil_scoped_release release;
        return work(context());
      }();
      raise_if_stopped();
      return value;
    } catch (const Interrupted& interruption) {
      if (const Result* partial = interruption.partial(); partial && partial->folder()) {
        Message how_to_resume = partial->messages().back();
        how_to_resume.level = Message::Level::kWarning;
        log(listener_, how_to_resume);
      }
      raise_if_stopped();
      throw;
    } catch (const ScannerFailed& error) {
      raise("scanner_failed", text(error.what()));
    } catch (const BadInput& error) {
      raise("bad_input", text(error.message().text(spell_as_keyword)), text(error.message().key));
    } catch (const std::runtime_error& error) {
      raise("os_error", text(error.what()));
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Python runs its signal handlers only while it has the GIL, which other threads may be using.
  static constexpr std::chrono::milliseconds kBetweenPolls{50};

  Context context() {
    return {.stop_requested =
                [this] {
                  if (Clock::now() >= next_poll_) {
                    tell([&] { listener_.attr("poll")(); });
                    next_poll_ = Clock::now() + kBetweenPolls;
                  }
                  return raised_ != nullptr;
                },
            .progress =
                [this](const Progress& now) {
                  if (!wants_progress_) return;
                  tell([&] {
                    listener_.attr("progress")(text(now.title), now.share, now.anchors_per_second,
                                               now.seconds_left, now.is_last);
                  });
                },
            .message = [this](const Message& message) { tell([&] { log(listener_, message); }); },
            .spelling = spell_as_keyword};
  }

  template <class Message>
  void tell(Message message) {
    if (raised_) return;
    const py::gil_scoped_acquire acquire;
    try {
      message();
    } catch (const py::error_already_set&) {
      raised_ = std::current_exception();
    }
  }

  void raise_if_stopped() const {
    if (raised_) std::rethrow_exception(raised_);
  }

  /// Raises the exception that the listener's method makes of an error.
  template <class... Parts>
  [[noreturn]] void raise(const char* method, const Parts&... parts) const {
    raise_if_stopped();
    const py::object exception = listener_.attr(method)(parts...);
    PyErr_SetObject(py::type::handle_of(exception).ptr(), exception.ptr());
    throw py::error_already_set();
  }

  py::object listener_;
  bool wants_progress_;
  std::exception_ptr raised_;
  Clock::time_point next_poll_ = Clock::now() + kBetweenPolls;
};

using ArrayRow = std::array<int64_t, 9>;  ///< of slimelab.HIT

ArrayRow columns_of(const Row& row, int64_t case_number) {
  return {row.seed,      row.x,       row.z,       row.score,  row.block_x(),
          row.block_z(), case_number, row.stencil, row.block_y};
}

/// What a search returns, even if it has failed.
struct Found : Result {
  std::optional<std::string> failure{};
  bool has_failed_to_write = false;  ///< and no scanner has
};

Found search(Lab& lab, const std::string& command, const std::string& path,
             const py::dict& keywords, py::object listener) {
  const Settings settings = settings_of(keywords);
  return Call(std::move(listener)).run([&](const Context& context) -> Found {
    try {
      if (command == "find") return {lab.find(settings, context)};
      if (command == "farm") return {lab.farm(settings, context)};
      if (command == "largest") return {lab.largest(path, settings, context)};
      if (command == "load") return {lab.load(path, context)};
      if (command == "run") return {lab.run(path, settings, context)};
      return {lab.resume(path, settings, context)};
    } catch (const ScannerFailed& failure) {
      return {failure.result(), failure.what()};
    } catch (const WriteFailed& failure) {
      return {failure.result(), failure.what(), true};
    }
  });
}

/// Writes the hits of all cases to a contiguous array, and returns their number. NumPy makes the
/// array, as it asks for huge pages: small ones would take longer to get than to fill.
size_t write_hits(const Found& found, const py::buffer& array, py::object listener) {
  const py::buffer_info bytes = array.request(true);
  const std::span room(static_cast<ArrayRow*>(bytes.ptr), bytes.size / sizeof(ArrayRow));
  return Call(std::move(listener)).run([&](const Context& context) {
    auto next = room.begin();
    for (size_t index = 0; index < found.cases(); ++index) {
      const auto take = [&](std::span<const Row> rows) {
        if (std::ssize(rows) > room.end() - next) throw std::length_error("the array is too short");
        for (const Row& row : rows) *next++ = columns_of(row, index + 1);
      };
      found.read_hits(index, take, context);
    }
    return next - room.begin();
  });
}

py::tuple report(Lab& lab, const std::string& command, const py::list& names,
                 const py::dict& keywords, py::object listener) {
  std::vector<std::filesystem::path> paths;
  for (const py::handle name : names) paths.emplace_back(name.cast<std::string>());
  const Settings settings = settings_of(keywords);
  const Report made = Call(std::move(listener)).run([&](const Context& context) {
    if (command == "replay") return lab.replay(paths.at(0), settings, context);
    if (command == "check") return lab.check(paths.at(0), settings, context);
    return lab.compare(paths, settings, context);
  });
  py::list rows;
  for (const Report::Fields& fields : made.rows) {
    const py::dict row;
    for (const auto& [name, field] : fields) {
      const auto* words = std::get_if<std::string>(&field);
      row[name.c_str()] = words != nullptr ? text(*words) : py::cast(field);
    }
    rows.append(row);
  }
  return py::make_tuple(made.passed, text(made.text), rows);
}

py::tuple tuple_of(Point place) {
  return py::make_tuple(place.x, place.z);
}

py::tuple tuple_of(const Block& block) {
  return py::make_tuple(block.x, block.y, block.z);
}

template <class Item, class Convert>
py::list list_of(const std::vector<Item>& items, Convert convert) {
  py::list list;
  for (const Item& item : items) list.append(convert(item));
  return list;
}

/// Calls `make` with the fields of each slimelab.Spot.
py::list at(Lab& lab, const py::dict& keywords, const py::object& make, py::object listener) {
  const std::vector<Spot> spots =
      Call(std::move(listener)).run([&, settings = settings_of(keywords)](const Context& context) {
        return lab.at(settings, context);
      });
  std::map<std::string, py::object> texts;  // the same few come again and again
  const auto shared = [&](const std::string& bytes) {
    py::object& known = texts[bytes];
    return known ? known : known = text(bytes);
  };
  return list_of(spots, [&](const Spot& spot) {
    return make(spot.seed, tuple_of(spot.block), spot.is_slime_chunk,
                spot.biome.empty() ? py::none() : shared(spot.biome),
                list_of(spot.obstacles, shared),
                spot.nearest ? py::object(tuple_of(*spot.nearest)) : py::none());
  });
}

py::dict recover(Lab& lab, const py::dict& keywords, const py::object& listener) {
  using namespace py::literals;
  const Settings settings = settings_of(keywords);
  const Recovered found =
      Call(listener).run([&](const Context& context) { return lab.recover(settings, context); });
  for (const Message& finding : found.findings) log(listener, finding);
  const py::dict mismatches_by_seed;
  const py::dict world_seeds;
  for (const Recovered::Seed& seed : found.seeds) {
    mismatches_by_seed[py::int_(seed.low_bits)] = seed.mismatches;
    if (seed.world_seed)
      world_seeds[py::int_(*seed.world_seed)] = seed.is_from_text ? "text" : "random";
  }
  const auto chunk = [](Point place) { return tuple_of(place); };
  const auto& site = found.site;
  return py::dict(
      "fits"_a = found.fits, "complete"_a = found.complete, "mismatches"_a = found.mismatches,
      "covered_mismatches"_a = found.covered_mismatches, "seeds"_a = mismatches_by_seed,
      "world_seeds"_a = world_seeds, "doubted"_a = list_of(found.doubted, chunk),
      "sure_slime"_a = list_of(found.sure_slime, chunk), "tests"_a = list_of(found.tests, chunk),
      "findings"_a =
          list_of(found.findings,
                  [](const Message& finding) { return text(finding.labelled(spell_as_keyword)); }),
      "site"_a = site ? py::object(py::make_tuple(site->block.x, site->block.z, site->expected,
                                                  site->lowest, site->highest))
                      : py::none());
}

/// x0, z0, the width, the bytes of the odds, the caption, and what draws it.
py::tuple map(Lab& lab, const py::dict& keywords, const py::object& listener) {
  const Settings settings = settings_of(keywords);
  const Map made =
      Call(listener).run([&](const Context& context) { return lab.map(settings, context); });
  const py::cpp_function draw([listener, draw = made.draw](const std::string& format) {
    return py::bytes(Call(listener).run([&](const Context&) { return draw(format); }));
  });
  return py::make_tuple(made.x0, made.z0, made.width,
                        py::bytes(reinterpret_cast<const char*>(made.slime.data()),
                                  made.slime.size() * sizeof(double)),
                        text(made.caption), draw);
}

/// The grid itself is the buffer of its numbers.
Grid grid(Lab& lab, const std::string& command, const py::dict& keywords, py::object listener) {
  const Settings settings = settings_of(keywords);
  return Call(std::move(listener)).run([&](const Context& context) {
    return command == "scores" ? lab.scores(settings, context) : lab.weights(settings, context);
  });
}

py::bytes draw_report(Lab& lab, const std::string& path, py::object listener) {
  return Call(std::move(listener)).run([&](const Context&) { return lab.report(path).string(); });
}

py::bytes archive(Lab& lab, const std::string& path, const py::dict& keywords,
                  py::object listener) {
  const Settings settings = settings_of(keywords);
  return Call(std::move(listener)).run([&](const Context& context) {
    return lab.archive(path, settings, context).string();
  });
}

int64_t seed_of(const py::str& typed, py::object listener) {
  const std::string bytes = bytes_of(typed);
  return Call(std::move(listener)).run([&](const Context& context) {
    return parse_seed(bytes, context);
  });
}

}  // namespace
}  // namespace slimelab::python

PYBIND11_MODULE(_core, module) {
  using namespace slimelab::python;
  module.attr("VERSION") = SLIMELAB_VERSION;
  bind_rule(module);
  bind_bridge(module);
  py::class_<Found>(module, "Found")
      .def("write_hits", write_hits)
      .def("count", py::overload_cast<>(&Found::count, py::const_))
      .def("complete", &Found::complete)
      .def("covered", &Found::covered)
      .def("record", &Found::record)
      .def("timings", [](const Found& it) { return text(it.timings()); })
      .def("estimates", &Found::estimates)
      .def("folder", [](const Found& it) { return py::bytes(it.folder().value_or("").string()); })
      .def("failure", [](const Found& it) { return it.failure ? text(*it.failure) : py::none(); })
      .def_readonly("has_failed_to_write", &Found::has_failed_to_write)
      .def("log_remarks", [](const Found& it, const py::object& listener) {
        for (const slimelab::Message& message : it.messages()) log(listener, message);
      });
  py::class_<slimelab::Lab>(module, "Lab")
      .def(py::init())
      .def("search", search)
      .def("report", report)
      .def("at", at)
      .def("recover", recover)
      .def("map", map)
      .def("grid", grid)
      .def("draw_report", draw_report)
      .def("archive", archive)
      .def("release_workers", &slimelab::Lab::release_workers)
      .def("abandon", [](py::handle lab) { lab.inc_ref(); });
  py::class_<slimelab::Grid>(module, "Grid", py::buffer_protocol())
      .def_buffer([](slimelab::Grid& it) {
        constexpr int64_t kSize = sizeof(int32_t);
        return py::buffer_info(it.values.data(), {it.height, it.width}, {kSize * it.width, kSize});
      });
  module.def("keys_for", [](const std::string& function) {
    return list_of(slimelab::keys_for(function), [](const slimelab::KeyHelp& key) {
      return py::make_tuple(key.name, key.argument);
    });
  });
  module.def("seed_of", seed_of);
}
