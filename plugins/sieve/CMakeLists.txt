builtin_plugin(sieve cpu SOURCES cpu.cpp LIBRARIES PkgConfig::highway)
builtin_plugin(sieve cuda SOURCES cuda.cu)
