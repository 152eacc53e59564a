name: small-rectangles
description: Where is the nearest 4x4, 4x5 and 5x4 of any seed, and about how many are there?
seeds: all
regions: [world]
scanners: [solver]
devices: [cuda]
cases:
  - {name: the nearest, patterns: [4x4, 4x5, 5x4], nearest: 1}
  - {name: a sample of the world, patterns: [4x4, 4x5, 5x4], count: true, sample: 100}
