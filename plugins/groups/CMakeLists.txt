builtin_plugin(groups cpu SOURCES cpu.cpp LIBRARIES density-drawing)
builtin_plugin(groups cuda SOURCES cuda.cu)
