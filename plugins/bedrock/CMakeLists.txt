builtin_plugin(bedrock cpu SOURCES cpu.cpp LIBRARIES slimelab::highway)
builtin_plugin(bedrock cuda SOURCES cuda.cu)
