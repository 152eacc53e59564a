builtin_plugin(density cpu LIBRARIES slimelab::bitmap
  SOURCES cpu.cpp cpu_count.cpp cpu_lookup.cpp cpu_tables.cpp)
builtin_plugin(density cuda SOURCES cuda.cu)
builtin_plugin(density webgpu SOURCES webgpu.cpp search.wgsl)
