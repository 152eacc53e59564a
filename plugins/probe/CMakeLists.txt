builtin_plugin(probe cpu SOURCES cpu.cpp LIBRARIES PkgConfig::highway)
builtin_plugin(probe cuda SOURCES cuda.cu)
