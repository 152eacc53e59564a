name: record-farms
description: What are the best slime farms that a hunt finds in any seed?
seeds: all
scanners: [hunt]
devices: [cuda]
stop-after: 240
cases:
  - {name: chunks anywhere, farm: {mask: chunks}, regions: [world]}
  - {name: blocks anywhere, farm: {mask: blocks}, regions: [world]}
  - {name: blocks near the origin, farm: {mask: blocks}, regions: [{radius-blocks: 10000}]}
