save: "server"
radius: "40"
best: "3"
farm: {}
