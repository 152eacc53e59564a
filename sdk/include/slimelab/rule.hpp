// Java Edition's slime rule, for host and device.
//
//   s = seed + F(x) + G(z)                 the chunk's state; only its low 48 bits count
//   v = (A (s xor C) + 11) mod 2^48        one step of java.util.Random
//   q = v >> 17                            the first draw
//
// The chunk is slime when q is a multiple of ten, unless q is one of the eight largest values. Then
// Java draws again, and that draw decides. C is A xor the salt, which a server may change.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define SLIMELAB_HD __host__ __device__
#else
#define SLIMELAB_HD
#endif

namespace slimelab {

inline constexpr uint64_t kMultiplier = 0x5DEECE66D;  // A
inline constexpr int32_t kDefaultSalt = 987234911;
inline constexpr uint64_t kScramble = kMultiplier ^ kDefaultSalt;  // C, by default
inline constexpr uint64_t kIncrement = 11;
inline constexpr uint64_t kStateMask = (uint64_t{1} << 48) - 1;
inline constexpr uint32_t kFirstRedrawn = 2147483640;

inline constexpr uint32_t kXSquared = 4987142;
inline constexpr uint32_t kXLinear = 5947611;
inline constexpr uint32_t kZSquared = 4392871;
inline constexpr uint32_t kZLinear = 389711;

/// A Java int, widened to a long.
SLIMELAB_HD constexpr uint64_t sign_extend(uint32_t value) {
  return static_cast<uint64_t>(int64_t{static_cast<int32_t>(value)});
}

/// A salt, as C. Each function that takes one has the game's own by default.
struct Salt {
  uint64_t scramble = kScramble;

  SLIMELAB_HD static constexpr Salt of(int32_t salt) {
    return {(kMultiplier ^ sign_extend(salt)) & kStateMask};
  }

  /// Only a negative salt sets any of C's bits from 35 on. But s xor C = ~s xor ~C, so it is the
  /// mirrored salt, which is not negative, on the complement of each state.
  SLIMELAB_HD constexpr bool is_negative() const { return scramble >> 47 != 0; }
  SLIMELAB_HD constexpr Salt mirrored() const { return {~scramble & kStateMask}; }

  constexpr bool operator==(const Salt&) const = default;
};

/// F(x). Each product wraps to 32 bits alone. Only the low 32 bits of x count.
SLIMELAB_HD constexpr uint64_t x_term(int64_t x) {
  const auto u = static_cast<uint32_t>(x);
  return sign_extend(u * u * kXSquared) + sign_extend(u * kXLinear);
}

/// G(z). The square wraps to 32 bits, but its product does not.
SLIMELAB_HD constexpr uint64_t z_term(int64_t z) {
  const auto u = static_cast<uint32_t>(z);
  return sign_extend(u * u) * kZSquared + sign_extend(u * kZLinear);
}

SLIMELAB_HD constexpr uint64_t chunk_state(int64_t seed, int64_t x, int64_t z) {
  return static_cast<uint64_t>(seed) + x_term(x) + z_term(z);
}

/// One step of the generator. Bits above 47 are left to the caller.
SLIMELAB_HD constexpr uint64_t step(uint64_t value) {
  return value * kMultiplier + kIncrement;
}

SLIMELAB_HD constexpr uint32_t draw_of(uint64_t value) {
  return static_cast<uint32_t>(value >> 17) & 0x7FFFFFFF;
}

SLIMELAB_HD constexpr uint32_t first_draw(uint64_t state, Salt salt = {}) {
  return draw_of(step(state ^ salt.scramble));
}

/// The inverse of an odd number modulo 2^64.
SLIMELAB_HD constexpr uint64_t inverse_of(uint64_t odd) {
  uint64_t inverse = odd;  // right in 3 bits; each of Newton's steps doubles that
  for (int i = 0; i < 5; ++i) inverse *= 2 - odd * inverse;
  return inverse;
}

/// Multiplying by the inverse of 5 and rotating maps the multiples of ten to the smallest numbers.
/// That is cheaper than the remainder that nvcc would compute.
SLIMELAB_HD constexpr bool is_multiple_of_ten(uint32_t number) {
  constexpr auto inverse = static_cast<uint32_t>(inverse_of(5));
  const uint32_t fifth = number * inverse;
  return (fifth >> 1 | fifth << 31) <= UINT32_MAX / 10;
}

/// The exact rule. The loop turns once at most; given an `if`, nvcc would compute both draws.
SLIMELAB_HD constexpr bool is_slime(uint64_t state, Salt salt = {}) {
  uint64_t value = step(state ^ salt.scramble);
  while (__builtin_expect(draw_of(value) >= kFirstRedrawn, 0)) value = step(value);
  return is_multiple_of_ten(draw_of(value));
}

SLIMELAB_HD constexpr bool is_slime(int64_t seed, int64_t x, int64_t z, Salt salt = {}) {
  return is_slime(chunk_state(seed, x, z), salt);
}

/// The state whose first step gives `value`.
SLIMELAB_HD constexpr uint64_t state_before(uint64_t value, Salt salt = {}) {
  constexpr uint64_t inverse = inverse_of(kMultiplier);
  return (((value - kIncrement) * inverse) ^ salt.scramble) & kStateMask;
}

}  // namespace slimelab
