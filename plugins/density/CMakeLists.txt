# `groups` draws the same bitmap.
add_library(density-drawing OBJECT cpu_exact.cpp cpu_repeats.cpp)
target_include_directories(density-drawing PRIVATE ..)
target_link_libraries(density-drawing PUBLIC slimelab::sdk PkgConfig::highway)
target_compile_features(density-drawing PRIVATE cxx_std_20)
set_target_properties(density-drawing PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# Highway 1.0 leaves out the target that counts bits in vectors unless it is asked for.
target_compile_definitions(density-drawing PUBLIC HWY_WANT_AVX3_DL)

builtin_plugin(density cpu LIBRARIES density-drawing
  SOURCES cpu.cpp cpu_count.cpp cpu_lookup.cpp cpu_tables.cpp)
builtin_plugin(density cuda SOURCES cuda.cu)
