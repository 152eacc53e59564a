name: hunt-steps
description: Does a race among rows find better farms than giving each the same time?
seeds: all
regions: [world]
farm: {mask: chunks}
scanners: [{name: hunt, steps: [1, 2, 3, 6]}]
devices: [auto]
stop-after: 10
