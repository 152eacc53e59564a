# The layers of the host. Each includes only those before it, which `./dev lint` checks.

# These answer questions, with no threads, processes or SQLite. The web page links them whole.
set(lower_house base game reference query answer search plugin schedule experiment draw export present)

# These are the workbench.
set(upper_house os workers engine benchmark check record report api)

# Every hit passes through these.
set(hot_layers game reference query answer search os workers)
