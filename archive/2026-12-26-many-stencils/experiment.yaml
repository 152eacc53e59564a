name: many-stencils
description: The FFT transforms each tile once for all stencils. How much does that gain?
seeds: [61692151016558]
regions: [{x0: 46973, z0: 415028, width: 8192, height: 8192}]
scanners: [direct, fft, density]
devices: [cuda]
warmup: 1
repeats: 3
cases:
  - name: 1 stencil
    any_of:
      - &a {name: a, weights: {file: stencils/random-16.txt}, threshold: 142}
  - name: 4 stencils
    any_of: &four
      - *a
      - {name: b, weights: {file: stencils/random-16b.txt}, threshold: 131}
      - {name: c, weights: {file: stencils/random-16c.txt}, threshold: 141}
      - {name: d, weights: {file: stencils/random-16d.txt}, threshold: 134}
  - {name: 32 stencils, any_of: *four, orientations: all}
