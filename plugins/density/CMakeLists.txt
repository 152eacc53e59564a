builtin_plugin(density cpu SOURCES cpu.cpp cpu_count.cpp cpu_exact.cpp cpu_repeats.cpp
               LIBRARIES PkgConfig::highway)
# Highway 1.0 leaves out the target that counts bits in vectors unless it is asked for.
target_compile_definitions(density-cpu PRIVATE HWY_WANT_AVX3_DL)

builtin_plugin(density cuda SOURCES cuda.cu)
