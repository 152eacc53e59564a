seed: "all"
radius: "0"
stop-after: "60"
farm: {}
