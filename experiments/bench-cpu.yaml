name: bench-cpu
description: The CPU figures of docs/performance.md, on one thread. Each case is named after its target.
seeds: [61692151016558]
regions: [world]
devices: [cpu]
threads: 1
warmup: 1
repeats: 3
cases:
  - name: tiled 8x, probe 60x
    regions: [{x0: 46973, z0: 415028, width: 16384, height: 16384}]
    pattern: 5x5
    scanners: [direct, tiled, {name: fft, tile: 2048}, probe]
    expect: {hits: [[51069, 419124]]}
  - {name: '20,000x', pattern: 5x5, scanners: [direct, sieve], sample: 100}
  - {name: '10,000x', pattern: 4x4, scanners: [direct, sieve], sample: 100}
  - {name: '2,000x', pattern: 3x3, scanners: [direct, sieve], sample: 100}
  - {name: one thread, pattern: 4x4, scanners: [sieve]}
  - {name: 'two threads, 1.8 times one', pattern: 4x4, scanners: [sieve], threads: 2}

  - name: 8 times SlimeRadar
    farm: {mask: chunks, at-least: 45}
    regions: [{center: [0, 0], radius: 40000}]
    scanners: [density]
  - {name: 35 times SlimeRadar, farm: {mask: chunks, at-least: 45}, scanners: [density], sample: 50}

  - name: 20,000 places a second, which is 839 s
    seeds: all
    regions: [{center: [0, 0], radius: 2048}]
    pattern: 5x5
    scanners: [solver]
    sample: 50
