builtin_plugin(bedrock cpu SOURCES cpu.cpp LIBRARIES slimelab::bitmap)
builtin_plugin(bedrock cuda SOURCES cuda.cu)
