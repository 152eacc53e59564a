name: league
description: Which scanner finds a 5x5 fastest, from a small region to a whole world?
seeds: [61692151016558]
pattern: 5x5
scanners: [direct, tiled, fft, probe, sieve, density]
devices: [cpu, cuda]
warmup: 1
repeats: 3
cases:
  - regions: [{x0: 50500, z0: 418600, width: 1024, height: 1024}]
    scanners: [direct, tiled, fft, probe, sieve, density, solver]
  - regions: [{x0: 46973, z0: 415028, width: 16384, height: 16384}]
  - regions: &wide [{x0: -80000, z0: 288000, width: 262144, height: 262144}]
    scanners: [tiled, probe, sieve, density]
    devices: [cuda]
  - regions: [world]
    scanners: [probe, sieve, density, {name: sieve, device: cpu}]
    devices: [cuda]
  # The rest would take minutes or hours, so their times are projected from a sample of parts.
  - {regions: *wide, scanners: [direct, fft], devices: [cuda], sample: 2}
  - {regions: *wide, devices: [cpu], sample: 64}
  - {regions: [world], scanners: [direct, tiled, fft], devices: [cuda], sample: 2}
  - {regions: [world], scanners: [direct, tiled, fft, probe, density], devices: [cpu], sample: 64}
