radius: 20
device: cpu
cases:
  - {seed: 1, farm: {mask: mask.csv, best: 2}}
  - {seed: 1, farm: {mask: spawn, best: 2}}
  - {seed: Home.zip, chunks: chunks.txt, nearest: 2}
  - {seed-file: seeds.csv, chunks: xyz.csv, nearest: 2}
  - {seed-file: bedrock.properties, pattern: {weights: ["1,,2"], threshold: 3}, nearest: 2}
