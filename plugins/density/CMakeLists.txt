builtin_plugin(density cpu LIBRARIES PkgConfig::highway
  SOURCES cpu.cpp cpu_count.cpp cpu_exact.cpp cpu_lookup.cpp cpu_repeats.cpp cpu_tables.cpp)
# Highway 1.0 leaves out the target that counts bits in vectors unless it is asked for.
target_compile_definitions(density-cpu PRIVATE HWY_WANT_AVX3_DL)

builtin_plugin(density cuda SOURCES cuda.cu)
