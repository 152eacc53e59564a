builtin_plugin(probe cpu SOURCES cpu.cpp LIBRARIES slimelab::highway)
builtin_plugin(probe cuda SOURCES cuda.cu)
