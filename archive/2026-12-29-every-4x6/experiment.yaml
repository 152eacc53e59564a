name: every-4x6
description: Which seeds have a 4x6 of slime chunks, and where?
seeds: all
pattern: 4x6
regions: [world]
scanners: [solver]
devices: [cuda]
