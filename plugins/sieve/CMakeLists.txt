builtin_plugin(sieve cpu SOURCES cpu.cpp LIBRARIES slimelab::highway)
builtin_plugin(sieve cuda SOURCES cuda.cu)
