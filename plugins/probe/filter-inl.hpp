// The axis terms and the filter in 32-bit vector lanes. A state is held as low + 2^16 high, where
// `low` may run past 16 bits until the test carries it over. Compiled once for each vector target.
#if defined(SLIMELAB_PROBE_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIMELAB_PROBE_FILTER_INL
#undef SLIMELAB_PROBE_FILTER_INL
#else
#define SLIMELAB_PROBE_FILTER_INL
#endif

#include <hwy/highway.h>

#include "slimelab/simd/rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::probe::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace simd::HWY_NAMESPACE;

HWY_INLINE Vector mul_add(Vector a, Vector b, Vector addend) {
  return hn::Add(hn::Mul(a, b), addend);
}

HWY_INLINE Vector low_half(Vector value) {
  return hn::And(value, all(0xFFFF));
}

HWY_INLINE Vector signed_high_half(Vector value) {
  return hn::BitCast(Tag(), hn::ShiftRight<16>(hn::BitCast(hn::RebindToSigned<Tag>(), value)));
}

/// Adds a Java int to a state.
HWY_INLINE void add_int(Vector value, Vector& low, Vector& high) {
  low = hn::Add(low, low_half(value));
  high = hn::Add(high, signed_high_half(value));
}

HWY_INLINE void add_x_term(Vector x, Vector& low, Vector& high) {
  add_int(hn::Mul(hn::Mul(x, x), all(kXSquared)), low, high);
  add_int(hn::Mul(x, all(kXLinear)), low, high);
}

HWY_INLINE void add_z_term(Vector z, Vector& low, Vector& high) {
  const Vector square = hn::Mul(z, z);
  low = mul_add(low_half(square), all(kZSquared & 0xFFFF), low);
  high = mul_add(low_half(square), all(kZSquared >> 16), high);
  high = mul_add(signed_high_half(square), all(kZSquared), high);
  add_int(hn::Mul(z, all(kZLinear)), low, high);
}

/// Passes a first draw that is a multiple of ten and any that is redrawn, so it misses no slime.
HWY_INLINE hn::Mask<Tag> may_be_slime(Vector low, Vector high, Salt salt) {
  const Vector doubled = doubled_first_draw(low, high, salt);
  return hn::Or(is_multiple_of_twenty(doubled), hn::Gt(doubled, all(2 * kFirstRedrawn - 1)));
}

}  // namespace slimelab::probe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
