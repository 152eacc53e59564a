// The slime rules, as rule.hpp and bedrock.hpp have them. Coordinates are u32 that wrap as Java's
// ints do.

// WGSL has no 64-bit integers. A Long is a number's low 16 bits, and the 32 above them.
alias Long = vec2u;

const FIRST_REDRAWN = 2147483640u;

// Of a sum whose low part has grown past 16 bits.
fn carried(sum: Long) -> Long {
  return Long(sum.x & 0xFFFFu, sum.y + (sum.x >> 16u));
}

// A Java int, with its sign.
fn widened(number: u32) -> Long {
  return Long(number & 0xFFFFu, u32(i32(number) >> 16u));
}

// seed + F(x)
fn column_term(seed: Long, x: u32) -> Long {
  return carried(seed + widened(x * x * 4987142u) + widened(x * 5947611u));
}

// G(z)
fn row_term(z: u32) -> Long {
  const FACTOR = 4392871u;
  let square = widened(z * z);
  let product = Long(square.x * (FACTOR & 0xFFFFu), square.x * (FACTOR >> 16u) + square.y * FACTOR);
  return carried(product + widened(z * 389711u));
}

// One step of java.util.Random. Its draw is the upper part, halved.
fn stepped(value: Long) -> Long {
  let low = value.x * 0xE66Du + 11u;
  return Long(low & 0xFFFFu, (low >> 16u) + value.x * 0x5DEECu + value.y * 0xDEECE66Du);
}

fn is_slime_in_java(seed: Long, x: u32, z: u32, scramble: Long) -> bool {
  var value = stepped(carried(column_term(seed, x) + row_term(z)) ^ scramble);
  if ((value.y >> 1u) >= FIRST_REDRAWN) {
    value = stepped(value);  // no state needs a third draw
  }
  return (value.y >> 1u) % 10u == 0u;
}

fn bedrock_key(x: u32, z: u32) -> u32 {
  return (x * 0x1F1F1F1Fu) ^ z;
}

fn twister_step(word: u32, index: u32) -> u32 {
  return 1812433253u * (word ^ (word >> 30u)) + index;
}

fn is_slime_in_bedrock(key: u32) -> bool {
  var word = twister_step(key, 1u);
  let joined = (key & 0x80000000u) | (word & 0x7FFFFFFFu);
  for (var index = 2u; index <= 397u; index += 4u) {
    word = twister_step(twister_step(word, index), index + 1u);
    word = twister_step(twister_step(word, index + 2u), index + 3u);
  }
  var drawn = word ^ (joined >> 1u) ^ ((joined & 1u) * 0x9908B0DFu);
  drawn ^= drawn >> 11u;
  drawn ^= (drawn << 7u) & 0x9D2C5680u;
  drawn ^= (drawn << 15u) & 0xEFC60000u;
  return (drawn ^ (drawn >> 18u)) % 10u == 0u;
}
