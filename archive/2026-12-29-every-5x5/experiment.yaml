name: every-5x5
description: Which seeds have a 5x5 of slime chunks, and where?
seeds: all
pattern: 5x5
regions: [world]
scanners: [solver]
devices: [cuda]
