builtin_plugin(groups cpu SOURCES cpu.cpp LIBRARIES slimelab::bitmap)
builtin_plugin(groups cuda SOURCES cuda.cu)
builtin_plugin(groups webgpu SOURCES webgpu.cpp peel.wgsl)
