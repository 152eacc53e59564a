name: fft-vs-direct
description: Can an FFT beat an exact scan that leaves early?
seeds: [61692151016558]
regions:
  - {x0: 46973, z0: 415028, width: 8192, height: 8192}
pattern: 5x5
scanners: [direct, tiled, fft]
tiles: [2048]
warmup: 1
repeats: 5
expect: {hits: [[51069, 419124]]}
