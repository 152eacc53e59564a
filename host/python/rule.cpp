// The slime rule over arrays, by the SDK.
#include "slimelab/rule.hpp"

#include <bit>

#include "bindings.hpp"
#include "slimelab/bedrock.hpp"
#include "slimelab/bitmap/cpu_bitmap.hpp"

namespace slimelab::python {
namespace {

/// Takes contiguous arrays of one length: three of int64, and one of bool for the answers.
void test_chunks(const py::buffer& seeds, const py::buffer& xs, const py::buffer& zs,
                 const py::buffer& answers, int32_t salt, bool is_bedrock) {
  const py::buffer_info out = answers.request(true);
  const auto numbers = [](const py::buffer& array) {
    return static_cast<const int64_t*>(array.request().ptr);
  };
  const int64_t* seed = numbers(seeds);
  const int64_t* x = numbers(xs);
  const int64_t* z = numbers(zs);
  const py::gil_scoped_release release;
  for (py::ssize_t i = 0; i < out.size; ++i)
    static_cast<bool*>(out.ptr)[i] = is_bedrock ? is_bedrock_slime(bedrock_key(x[i], z[i]))
                                                : is_slime(seed[i], x[i], z[i], Salt::of(salt));
}

/// Sets the slime chunks in a contiguous array of rows of false, whose first chunk is x0, z0.
void draw_chunks(int64_t seed, int64_t x0, int64_t z0, const py::buffer& rows, int32_t salt,
                 bool is_bedrock) {
  const py::buffer_info out = rows.request(true);
  const py::gil_scoped_release release;
  auto* chunks = static_cast<bool*>(out.ptr);
  const int64_t width = out.shape[1];
  const Query query{Seeds(seed).under({salt, is_bedrock}),
                    {x0, z0, width, out.shape[0]},
                    {{1, 1, {{0, 0, 1}}, 1}}};
  const bitmap::CpuBitmap map(query, 0);
  const auto draw = [&](const bitmap::Row& row) {
    for (uint32_t column = 0; column < row.columns(); ++column) {
      const bitmap::Anchors anchors = row.anchors(column);
      for (uint32_t left = anchors.bits & row.words()[column]; left != 0; left &= left - 1) {
        const Hit slime = anchors.hit(seed, std::countr_zero(left), 1);
        chunks[(slime.z - z0) * width + slime.x - x0] = true;
      }
    }
  };
  for (uint64_t part = 0, parts = map.plan().parts; part < parts; ++part)
    map.for_each_row(query, {part}, draw);
}

}  // namespace

void bind_rule(py::module_& module) {
  module.attr("DEFAULT_SALT") = kDefaultSalt;
  module.def("test_chunks", test_chunks);
  module.def("draw_chunks", draw_chunks);
}

}  // namespace slimelab::python
