name: bedrock-shapes
description: Which are the largest groups and rectangles of Bedrock Edition's one world?
edition: bedrock
regions: [world]
cases:
  - {name: groups, largest: group}
  - {name: rectangles, largest: rectangle}
