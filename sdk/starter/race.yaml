name: starter-race
description: Can starter beat the built-in scanners?
plugin-dir: build
seeds: [61692151016558]
regions:
  - {center: [51069, 419124], radius: 1000}
pattern: 5x5
scanners: [direct, tiled, probe, density, starter]
warmup: 1
repeats: 3
expect: {hits: [[51069, 419124]]}
