name: bench-gpu
description: The GPU figures of docs/performance.md. Each case is named after its target on an H100 or H200.
seeds: [61692151016558]
regions: [world]
devices: [cuda]
warmup: 1
repeats: 5
cases:
  - name: direct 180 G/s, tiled 300 G/s, fft 10 ms
    regions: [{x0: 46973, z0: 415028, width: 16384, height: 16384}]
    pattern: 5x5
    scanners: [direct, tiled, {name: fft, tile: 2048}, probe]
    expect: {hits: [[51069, 419124]]}
  - name: probe 0.05 ms, with the GPU to itself
    regions: [{x0: 46973, z0: 415028, width: 16384, height: 16384}]
    pattern: 5x5
    scanners: [probe]
    repeats: 21
  - {name: 8 ms, pattern: 5x5, scanners: [sieve], expect: {hits: [[51069, 419124]]}}
  - {name: 15 ms, pattern: 4x4, scanners: [sieve], expect: {count: 4}}
  - {name: 100 ms, pattern: 3x3, scanners: [sieve]}
  - {name: 20 ms, pattern: {file: patterns/heart.txt}, scanners: [sieve]}

  - name: 2.0 s
    farm: {mask: {file: patterns/disc-221.txt}, at-least: 60, all-positions: true}
    regions: [{center: [0, 0], radius: 1875000}]
    scanners: [density]
    repeats: 3
    expect: {count: 25}
  - name: 2.7 s
    farm: {mask: {file: patterns/disc-221.txt}, at-least: 55, all-positions: true}
    regions: [{center: [0, 0], radius: 1875000}]
    scanners: [density]
    repeats: 3
    expect: {count: 4317}
  - {name: 3.5 s, farm: {mask: chunks, best: 10}, scanners: [density], repeats: 3}
  - {name: 3.5 s, farm: {mask: blocks, best: 10}, scanners: [density], repeats: 3}
  - name: 1000 G/s
    farm: {mask: chunks, at-least: 45}
    regions: [{center: [0, 0], radius: 131072}]
    scanners: [density]

  - name: 10 million places a second, which is 1.68 s
    seeds: all
    regions: [{center: [0, 0], radius: 2048}]
    pattern: 5x5
    scanners: [solver]
