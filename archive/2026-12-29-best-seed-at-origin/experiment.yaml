name: best-seed-at-origin
description: Which of all 2^48 seeds has the best slime farm in the chunk 0,0?
seeds: all
regions: [{center: [0, 0], radius: 0}]
scanners: [arc]
devices: [cuda]
cases:
  - {name: by blocks, farm: {mask: blocks, best: 10}}
  - {name: by chunks, farm: {mask: chunks, best: 10}}
