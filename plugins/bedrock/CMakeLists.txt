builtin_plugin(bedrock cpu SOURCES cpu.cpp LIBRARIES PkgConfig::highway)
builtin_plugin(bedrock cuda SOURCES cuda.cu)
