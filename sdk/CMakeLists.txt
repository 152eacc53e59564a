add_library(slimelab_sdk INTERFACE)
add_library(slimelab::sdk ALIAS slimelab_sdk)
target_include_directories(slimelab_sdk INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)

# slimelabConfig.cmake gives a project outside the checkout targets of the same names.
add_library(slimelab_highway INTERFACE)
add_library(slimelab::highway ALIAS slimelab_highway)
target_link_libraries(slimelab_highway INTERFACE PkgConfig::highway)

# A build for this machine needs kernels only for its own kind of CPU.
include(cmake/slimelabPlugin.cmake)
if(SLIMELAB_ARCHITECTURES STREQUAL "native")
  file(STRINGS /proc/cpuinfo flags REGEX "^flags" LIMIT_COUNT 1)
  if(flags MATCHES " avx512vl ")
    set(unused "|HWY_SSSE3|HWY_SSE4|HWY_AVX2")
  elseif(flags MATCHES " avx2 ")
    set(unused "|HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_DL")
  endif()
endif()
_slimelab_choose_vector_targets(slimelab_highway "${unused}")

add_library(slimelab_bitmap STATIC
  src/bitmap/cpu_bedrock.cpp src/bitmap/cpu_bitmap.cpp src/bitmap/cpu_exact.cpp src/bitmap/cpu_repeats.cpp)
add_library(slimelab::bitmap ALIAS slimelab_bitmap)
target_include_directories(slimelab_bitmap PRIVATE src)
target_link_libraries(slimelab_bitmap PUBLIC slimelab::sdk slimelab::highway)
target_compile_features(slimelab_bitmap PRIVATE cxx_std_20)
set_target_properties(slimelab_bitmap PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# Highway 1.0 leaves out the target that counts bits in vectors unless it is asked for.
target_compile_definitions(slimelab_bitmap PUBLIC HWY_WANT_AVX3_DL)

if(SLIMELAB_WEBGPU)
  find_path(WGPU_INCLUDE_DIR wgpu.h HINTS ${SLIMELAB_WGPU_ROOT}/include PATH_SUFFIXES webgpu)
  find_library(WGPU_LIBRARY wgpu_native HINTS ${SLIMELAB_WGPU_ROOT}/lib)
endif()
if(SLIMELAB_WEBGPU AND WGPU_INCLUDE_DIR AND WGPU_LIBRARY)
  file(GLOB sources CONFIGURE_DEPENDS src/webgpu/*.cpp)
  file(GLOB shaders CONFIGURE_DEPENDS src/webgpu/*.wgsl)
  add_library(slimelab_webgpu STATIC ${sources})
  add_library(slimelab::webgpu ALIAS slimelab_webgpu)
  _slimelab_embed_shaders(slimelab_webgpu ${shaders})
  target_include_directories(slimelab_webgpu SYSTEM PRIVATE ${WGPU_INCLUDE_DIR})
  target_compile_features(slimelab_webgpu PRIVATE cxx_std_20)
  set_target_properties(slimelab_webgpu PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # No distribution has wgpu-native, so an installation brings it.
  configure_file(${WGPU_LIBRARY} ${PROJECT_BINARY_DIR}/lib/libwgpu_native.so COPYONLY)
  target_link_libraries(slimelab_webgpu PUBLIC slimelab::sdk -L${PROJECT_BINARY_DIR}/lib wgpu_native)
  install(TARGETS slimelab_webgpu DESTINATION lib)
  install(FILES ${PROJECT_BINARY_DIR}/lib/libwgpu_native.so DESTINATION lib)
elseif(SLIMELAB_WEBGPU)
  message(STATUS "wgpu-native was not found: building without WebGPU")
endif()

# The CMake package is laid out in the build folder too, so that plugins can be built against that.
set(package ${PROJECT_BINARY_DIR}/lib/cmake/slimelab)
foreach(file slimelabConfig.cmake slimelabCuda.cmake slimelabPlugin.cmake slimelabRunPath.cmake
             plugin.map)
  configure_file(cmake/${file} ${package}/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/slimelabConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY ${package} DESTINATION lib/cmake)
publish_headers(include/slimelab)

# An outside project compiles these itself, as they must match the Highway that it links.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/slimelab)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/share/slimelab/src SYMBOLIC)
install(DIRECTORY src DESTINATION share/slimelab)
