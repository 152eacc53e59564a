name: where-fft-wins
description: >
  An early exit gains little where most cells are not slime or have weights.
  Does the FFT overtake the exact scanners there?
seeds: [61692151016558]
regions: [{x0: 46973, z0: 415028, width: 8192, height: 8192}]
patterns:   # each threshold is five standard deviations above the mean score
  - {file: patterns/empty-8.txt}
  - {file: patterns/lone.txt}
  - {file: patterns/empty-12.txt}
  - {file: patterns/empty-64.txt}
  - {name: weighted 8x8, weights: {file: stencils/random-8.txt}, threshold: 73}
  - {name: weighted 16x16, weights: {file: stencils/random-16.txt}, threshold: 142}
  - {name: weighted 32x32, weights: {file: stencils/random-32.txt}, threshold: 276}
  - {name: weighted 64x64, weights: {file: stencils/random-64.txt}, threshold: 520}
scanners: [direct, tiled, fft, density]
devices: [cuda]
warmup: 1
repeats: 3
