name: record-farms
description: What are the best slime farms that a hunt finds in any seed?
seeds: all
scanners: [hunt]
devices: [auto]
cases:
  - {name: blocks anywhere, farm: {mask: blocks}, regions: [world], stop-after: 60}
  - {name: from above anywhere, farm: {y-offset: 24}, regions: [world], stop-after: 15}
  - {name: chunks anywhere, farm: {mask: chunks}, regions: [world], stop-after: 45}
  - {name: spawn anywhere, farm: {mask: spawn}, game-version: 1.21.4, regions: [world], stop-after: 15}
  - {name: blocks near the origin, farm: {mask: blocks}, radius-blocks: 10000, stop-after: 2}
  - {name: from above near the origin, farm: {y-offset: 24}, radius-blocks: 10000, stop-after: 2}
  - {name: chunks near the origin, farm: {mask: chunks}, radius-blocks: 10000, stop-after: 2}
  - {name: spawn near the origin, farm: {mask: spawn}, game-version: 1.21.4, radius-blocks: 10000, stop-after: 2}
