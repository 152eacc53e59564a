name: format-2
description: A run folder with a journal of format 2, which every later version must open.
seeds: [0]
regions: [{x0: -500, z0: -500, width: 1000, height: 1000}]
scanners: [direct, fft]
devices: [cpu]
cases:
  - {pattern: {file: square.txt}}
  - {pattern: '##./.##', orientations: all, nearest: 3}
  - {pattern: '#', count: true}
  - {farm: {best: 2}, width: 100, height: 100}
