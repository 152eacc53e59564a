builtin_plugin(groups cpu SOURCES cpu.cpp LIBRARIES slimelab::bitmap)
builtin_plugin(groups cuda SOURCES cuda.cu)
