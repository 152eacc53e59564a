// What the files of slimelab._core share.
#pragma once

#include <pybind11/pybind11.h>

#include <string>

namespace slimelab::python {

namespace py = pybind11;

/// Bytes that are not UTF-8, as a file name may have, are kept the way Python keeps them.
inline py::object text(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "surrogateescape");
}

inline std::string bytes_of(py::handle text) {
  return text.attr("encode")("utf-8", "surrogateescape").cast<std::string>();
}

void bind_rule(py::module_& module);
void bind_bridge(py::module_& module);

}  // namespace slimelab::python
