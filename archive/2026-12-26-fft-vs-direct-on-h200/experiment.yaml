name: fft-vs-direct
description: Does FFT correlation find solid squares faster than an exact scan that leaves early?
seeds: [61692151016558]
regions: [{x0: 46973, z0: 415028, width: 8192, height: 8192}]
pattern: 5x5
scanners: [direct, fft]
devices: [cuda]
tiles: [2048]
warmup: 1
repeats: 5
expect: {hits: [[51069, 419124]]}
cases:
  - {name: tile 2048}
  - {name: tile 4096, tiles: [4096]}
  - {name: a larger region, width: 16384, height: 16384}
  - {name: shared axis terms, scanners: [direct, tiled]}
  - {name: across both seams, x0: 50946, z0: 419001, width: 256, height: 256, tiles: [128]}
  - {name: the last anchor, x0: 50813, z0: 418866, width: 257, height: 259, tiles: [128]}
  - {name: no hit, pattern: 8x8, width: 4096, height: 4096, expect: {count: 0}}
