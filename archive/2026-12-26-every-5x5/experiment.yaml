name: every-5x5
description: Which seeds have a 5x5 in a band across the world, and what would the whole world cost?
seeds: all
pattern: 5x5
scanners: [solver]
devices: [cuda]
cases:
  - name: the known place
    regions: [{center: [51069, 419124], radius: 20}]
    expect: {count: 24}
  - name: a band across the world
    regions: [{x0: -1874999, z0: 393216, width: 3749994, height: 131072}]
  - {name: the cost of a world, regions: [world], sample: 64}
  - {name: the cost of a world, regions: [world], sample: 16, pattern: 6x6}
