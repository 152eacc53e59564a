edition: "bedrock"
radius: "60"
best: "3"
farm: {}
