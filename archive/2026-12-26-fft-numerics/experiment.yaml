name: fft-numerics
description: >
  How does the FFT's rounding error depend on tile size, stencil weight and precision, and do fused
  multiply-add and flush-to-zero change any hit?
seeds: [61692151016558]
regions: [{x0: 46973, z0: 415028, width: 8192, height: 8192}]
patterns:
  - 5x5
  - {name: weights to 9, weights: {file: stencils/random-64.txt}, threshold: 520}
  - {name: weights of 256, weights: {file: stencils/heavy-64.txt}, threshold: 126000}
devices: [cuda]
tiles: [128, 512, 2048, 8192]
cases:
  - name: by tile
    scanners: [{name: fft, precision: single}, {name: fft, precision: double}]
  - name: by compiler flags
    tiles: [2048]
    scanners:   # cmake --build build --target fft-variants
      - direct
      - {name: fft, label: fma}
      - {name: fft, label: fma ftz, library: ../build/variants/fft-fma-ftz-cuda.so}
      - {name: fft, label: plain, library: ../build/variants/fft-plain-cuda.so}
      - {name: fft, label: ftz, library: ../build/variants/fft-ftz-cuda.so}
