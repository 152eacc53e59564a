name: bench-cpu
description: The CPU figures of docs/performance.md, on one thread.
seeds: [61692151016558]
regions: [world]
devices: [cpu]
threads: 1
warmup: 1
repeats: 3
cases:
  - name: 5x5 in a square of side 16384
    regions: [{x0: 46973, z0: 415028, width: 16384, height: 16384}]
    pattern: 5x5
    scanners: [direct, tiled, {name: fft, tile: 2048}, probe]
    expect: {hits: [[51069, 419124]]}
  - {name: 5x5 in a world, pattern: 5x5, scanners: [direct, sieve], sample: 100}
  - {name: 4x4 in a world, pattern: 4x4, scanners: [direct, sieve], sample: 100}
  - {name: 3x3 in a world, pattern: 3x3, scanners: [direct, sieve], sample: 100}
  - {name: 4x4 on one thread, pattern: 4x4, scanners: [sieve]}
  - {name: 4x4 on two threads, pattern: 4x4, scanners: [sieve], threads: 2}

  - name: sites of 45 chunks within 40000
    farm: {mask: chunks, at-least: 45}
    regions: [{center: [0, 0], radius: 40000}]
    scanners: [density]
  - name: sites of 45 chunks in a world
    farm: {mask: chunks, at-least: 45}
    scanners: [density]
    sample: 50

  - name: 5x5 in all seeds within 2048
    seeds: all
    regions: [{center: [0, 0], radius: 2048}]
    pattern: 5x5
    scanners: [solver]
    sample: 50
  - name: all seeds with 52 chunks at one place
    seeds: all
    regions: [{center: [0, 0], radius: 0}]
    farm: {mask: chunks, at-least: 52}
    scanners: [arc]
    sample: 50
