name: hunt-steps
description: Does climbing along rows and columns find better farms than drawing anchors at random?
seeds: all
regions: [world]
farm: {mask: chunks}
scanners: [{name: hunt, steps: [1, 2, 4, 8]}]
devices: [auto]
stop-after: 10
