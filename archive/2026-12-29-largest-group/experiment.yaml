name: largest-group
description: How large is the largest group that a hunt has found in any seed?
seeds: [260822676823812]
regions: [{center: [242807, 1062963], radius: 100}]
largest: group
best: 1
scanners: [direct, groups]
devices: [cpu]
