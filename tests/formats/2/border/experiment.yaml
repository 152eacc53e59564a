seed: "1"
center-block: "29999000,0"
radius: "200"
best: "5"
farm: {}
