name: ring-tail
description: How far do the scores of the 192-chunk ring depart from the binomial in the tail, and does parity explain it?
farm: {mask: chunks}
count-by: score
scanners: [density]
devices: [cuda]
options: {counting: [tensor, integer]}
repeats: 2
cases:
  - {name: the world of seed 1, seed: 1, world: true, at-least: 45}
  - {name: the world of seed Glacier, seed: Glacier, world: true, at-least: 45}
  - {name: every score near spawn, seed: 1, radius: 10000, repeats: auto, race-time: 2, warmup: 1}
