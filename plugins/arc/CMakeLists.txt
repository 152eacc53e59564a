builtin_plugin(arc cpu SOURCES cpu.cpp)
builtin_plugin(arc cuda SOURCES cuda.cu)
