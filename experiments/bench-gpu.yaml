name: bench-gpu
description: The GPU figures of docs/performance.md.
seeds: [61692151016558]
regions: [world]
devices: [cuda]
warmup: 1
repeats: 5
cases:
  - name: 5x5 in a square of side 16384
    regions: [{x0: 46973, z0: 415028, width: 16384, height: 16384}]
    pattern: 5x5
    scanners: [direct, tiled, {name: fft, tile: 2048}, probe]
    expect: {hits: [[51069, 419124]]}
  - name: the same, with the GPU to itself
    regions: [{x0: 46973, z0: 415028, width: 16384, height: 16384}]
    pattern: 5x5
    scanners: [probe]
    repeats: 21
  - {name: 5x5 in a world, pattern: 5x5, scanners: [sieve], expect: {hits: [[51069, 419124]]}}
  - {name: 4x4 in a world, pattern: 4x4, scanners: [sieve], expect: {count: 4}}
  - {name: 3x3 in a world, pattern: 3x3, scanners: [sieve]}
  - {name: a heart in a world, pattern: {file: patterns/heart.txt}, scanners: [sieve]}

  - name: discs of 60 chunks in a world
    farm: {mask: {file: patterns/disc-221.txt}, at-least: 60, all-positions: true}
    regions: [{center: [0, 0], radius: 1875000}]
    scanners: [density]
    repeats: 3
    expect: {count: 25}
  - name: discs of 55 chunks in a world
    farm: {mask: {file: patterns/disc-221.txt}, at-least: 55, all-positions: true}
    regions: [{center: [0, 0], radius: 1875000}]
    scanners: [density]
    repeats: 3
    expect: {count: 4317}
  - {name: best sites by chunks, farm: {mask: chunks, best: 10}, scanners: [density], repeats: 3}
  - {name: best sites by blocks, farm: {mask: blocks, best: 10}, scanners: [density], repeats: 3}
  - name: sites of 45 chunks within 131072
    farm: {mask: chunks, at-least: 45}
    regions: [{center: [0, 0], radius: 131072}]
    scanners: [density]

  - name: 5x5 in all seeds within 2048
    seeds: all
    regions: [{center: [0, 0], radius: 2048}]
    pattern: 5x5
    scanners: [solver]
  - name: the best seeds at one place, by chunks
    seeds: all
    regions: [{center: [0, 0], radius: 0}]
    farm: {mask: chunks, best: 10}
    scanners: [arc]
  - name: the best seeds at one place, by blocks
    seeds: all
    regions: [{center: [0, 0], radius: 0}]
    farm: {mask: blocks, best: 10}
    scanners: [arc]
    repeats: 3
