name: best-seed-near-origin
description: Which of all 2^48 seeds has the best slime farm within 256 blocks of 0,0?
seeds: all
radius-blocks: 256
farm: {mask: blocks, best: 1, at-least: 15185}  # what a hunt finds there in a second
scanners: [arc]
devices: [cuda]
