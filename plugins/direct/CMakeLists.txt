builtin_plugin(direct cpu SOURCES cpu.cpp)
builtin_plugin(direct cuda SOURCES cuda.cu)
