name: bedrock-farms
description: Where are the best slime farms of Bedrock Edition's one world?
edition: bedrock
regions: [world]
cases:
  - {name: the best for 44 blocks, farm: {outer: 44}}
  - {name: the best for 128 blocks, farm: {outer: 128}}
  - {name: the frontier for 44 blocks, farm: {outer: 44, frontier: true}}
  - {name: the frontier for 128 blocks, farm: {outer: 128, frontier: true}}
