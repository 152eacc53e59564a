name: any-6x6
description: Does any seed have a 6x6 of slime chunks, anywhere inside the world border?
seeds: all
scanners: [solver]
devices: [cuda]
cases:
  - name: the whole world
    pattern: 6x6
    regions: [world]
  - name: a small part of it, for a replay on the CPU
    pattern: 6x6
    regions: [{center: [51069, 419124], radius: 500}]
