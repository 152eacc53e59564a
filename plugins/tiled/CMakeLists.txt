builtin_plugin(tiled cpu SOURCES cpu.cpp bitmap.cpp LIBRARIES slimelab::highway)
builtin_plugin(tiled cuda SOURCES cuda.cu)
