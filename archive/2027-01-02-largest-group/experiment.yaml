name: largest-group
description: How large is the largest group that a hunt finds in any seed?
seeds: all
regions: [world]
largest: group
scanners: [hunt]
devices: [auto]
stop-after: 40
