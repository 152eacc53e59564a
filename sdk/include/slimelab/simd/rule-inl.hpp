// The first draw (see slimelab/rule.hpp) in 32-bit vector lanes. It needs Highway, and is compiled
// once for each vector target: include it after <hwy/foreach_target.h>.
//
// A state comes as two numbers, low + 2^16 high. With the scrambled state split at bit 16 into h
// and l, the generator's value v needs no product wider than 32 bits:
//
//   v >> 16 = (((A mod 2^16) l + 11) >> 16) + (A >> 16) l + A h     mod 2^32.
//
// That is twice the first draw, plus a bit that does not count.
#if defined(SLIMELAB_SIMD_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIMELAB_SIMD_RULE_INL
#undef SLIMELAB_SIMD_RULE_INL
#else
#define SLIMELAB_SIMD_RULE_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "slimelab/rule.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::simd::HWY_NAMESPACE {

/// As many lanes of 32 bits as the target has, up to 16.
using Tag = hwy::HWY_NAMESPACE::CappedTag<uint32_t, 16>;
using Vector = hwy::HWY_NAMESPACE::Vec<Tag>;

/// The low 32 bits of `value` in every lane.
HWY_INLINE Vector all(uint64_t value) {
  return hwy::HWY_NAMESPACE::Set(Tag(), static_cast<uint32_t>(value));
}

/// What a state's low 16 bits add to v >> 16. Higher bits of `low` are ignored.
HWY_INLINE Vector value_from_low(Vector low, Salt salt = {}) {
  namespace hn = hwy::HWY_NAMESPACE;
  const Vector l = hn::Xor(hn::And(low, all(0xFFFF)), all(salt.scramble & 0xFFFF));
  const Vector bottom = hn::Add(hn::Mul(l, all(kMultiplier & 0xFFFF)), all(kIncrement));
  return hn::Add(hn::ShiftRight<16>(bottom), hn::Mul(l, all(kMultiplier >> 16)));
}

/// What a state's bits 16 to 47 add to v >> 16.
HWY_INLINE Vector value_from_high(Vector high, Salt salt = {}) {
  namespace hn = hwy::HWY_NAMESPACE;
  return hn::Mul(hn::Xor(high, all(salt.scramble >> 16)), all(kMultiplier));
}

/// Twice the first draw of the state low + 2^16 high. `low` may run past 16 bits, so the halves of
/// terms can be added without a carry. Java draws again from 2 kFirstRedrawn on.
HWY_INLINE Vector doubled_first_draw(Vector low, Vector high, Salt salt = {}) {
  namespace hn = hwy::HWY_NAMESPACE;
  const Vector carried = hn::Add(high, hn::ShiftRight<16>(low));
  return hn::And(hn::Add(value_from_low(low, salt), value_from_high(carried, salt)), all(~1U));
}

/// As is_multiple_of_ten(), for a doubled draw.
HWY_INLINE hwy::HWY_NAMESPACE::Mask<Tag> is_multiple_of_twenty(Vector number) {
  namespace hn = hwy::HWY_NAMESPACE;
  const Vector twentieth = hn::RotateRight<2>(hn::Mul(number, all(inverse_of(5))));
  return hn::Lt(twentieth, all(UINT32_MAX / 20 + 1));
}

}  // namespace slimelab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
