name: starter-race
description: How near does starter come to the best farm in half a second?
plugin-dir: build
seeds: [61692151016558]
radius: 3000
farm: {mask: chunks, best: 1}
scanners: [density, starter]
devices: [cpu]
stop-after: 0.5
repeats: 5
