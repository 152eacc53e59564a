name: best-seeds-at-records
description: Has any of all 2^48 seeds a better farm than a record's, in the same chunk?
seeds: all
radius: 0
scanners: [arc]
devices: [auto]
cases:
  - {name: blocks anywhere, center: [288290, -871053], farm: {mask: blocks, best: 1, at-least: 19649}}
  - {name: from above anywhere, center: [1037419, -1762981], farm: {y-offset: 24, best: 1, at-least: 20505}}
  - {name: chunks anywhere, center: [-1256635, -1365115], farm: {mask: chunks, best: 1, at-least: 78}}
  - {name: chunks at SlimeByte's place, center: [566295, -964440], farm: {mask: chunks, best: 1, at-least: 78}}
  - {name: spawn anywhere, center: [1037419, -1762981], farm: {mask: spawn, best: 1, at-least: 81370}}
  - {name: blocks near the origin, center: [483, 50], farm: {mask: blocks, best: 1, at-least: 17209}}
  - {name: from above near the origin, center: [483, 50], farm: {y-offset: 24, best: 1, at-least: 17174}}
  - {name: chunks near the origin, center: [483, 50], farm: {mask: chunks, best: 1, at-least: 69}}
  - {name: spawn near the origin, center: [483, 50], farm: {mask: spawn, best: 1, at-least: 68744}}
