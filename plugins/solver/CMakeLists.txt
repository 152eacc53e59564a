builtin_plugin(solver cpu SOURCES cpu.cpp scan.cpp cost.cpp layout.cpp LIBRARIES PkgConfig::highway)
builtin_plugin(solver cuda SOURCES cuda.cu cost.cpp layout.cpp)
