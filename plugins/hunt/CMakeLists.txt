builtin_plugin(hunt cpu SOURCES cpu.cpp LIBRARIES PkgConfig::highway)
builtin_plugin(hunt cuda SOURCES cuda.cu)
