name: record-farms
description: What are the best slime farms that a hunt finds in any seed?
seeds: all
scanners: [hunt]
devices: [cuda]
cases:
  - {name: chunks anywhere, farm: {mask: chunks}, regions: [world], options: {steps: [4, 8]}, stop-after: 10}
  - {name: blocks anywhere, farm: {mask: blocks}, regions: [world], stop-after: 80}
  - {name: blocks near the origin, farm: {mask: blocks}, regions: [{radius-blocks: 10000}], stop-after: 10}
