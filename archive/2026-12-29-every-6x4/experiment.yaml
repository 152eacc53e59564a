name: every-6x4
description: Which seeds have a 6x4 of slime chunks, and where?
seeds: all
pattern: 6x4
regions: [world]
scanners: [solver]
devices: [cuda]
