builtin_plugin(hunt cpu SOURCES cpu.cpp LIBRARIES slimelab::highway)
builtin_plugin(hunt cuda SOURCES cuda.cu)
