# find_package(slimelab) gives slimelab::lab, the library; and for plugins, the header-only target
# slimelab::sdk, slimelab_add_plugin() and slimelab_enable_cuda(). Where Highway is installed it also
# gives slimelab::highway, and slimelab::bitmap, which draws bitmaps on the CPU. The target
# slimelab::webgpu is there if slimelab was built with WebGPU.
# This file lies in lib/cmake/slimelab/ of an installation or a build folder, wherever that is.
if(CMAKE_VERSION VERSION_LESS 3.22)
  message(FATAL_ERROR "slimelab needs CMake 3.22 or later")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/slimelabCuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/slimelabPlugin.cmake")

if(NOT TARGET slimelab::sdk)
  get_filename_component(slimelab_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(slimelab::sdk INTERFACE IMPORTED)
  set_target_properties(slimelab::sdk PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${slimelab_INCLUDE_DIR}")
endif()

find_path(SLIMELAB_HIGHWAY_INCLUDE_DIR hwy/highway.h)
find_library(SLIMELAB_HIGHWAY_LIBRARY hwy)
mark_as_advanced(SLIMELAB_HIGHWAY_INCLUDE_DIR SLIMELAB_HIGHWAY_LIBRARY)
if(SLIMELAB_HIGHWAY_INCLUDE_DIR AND SLIMELAB_HIGHWAY_LIBRARY AND NOT TARGET slimelab::highway)
  add_library(slimelab::highway UNKNOWN IMPORTED)
  set_target_properties(slimelab::highway PROPERTIES
    IMPORTED_LOCATION "${SLIMELAB_HIGHWAY_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${SLIMELAB_HIGHWAY_INCLUDE_DIR}")
  _slimelab_choose_vector_targets(slimelab::highway "")

  # Its sources are compiled into each plugin that links it.
  get_filename_component(slimelab_SRC "${CMAKE_CURRENT_LIST_DIR}/../../../share/slimelab/src" ABSOLUTE)
  set(slimelab_BITMAP_SOURCES cpu_bedrock.cpp cpu_bitmap.cpp cpu_exact.cpp cpu_repeats.cpp)
  list(TRANSFORM slimelab_BITMAP_SOURCES PREPEND "${slimelab_SRC}/bitmap/")
  add_library(slimelab::bitmap INTERFACE IMPORTED)
  set_target_properties(slimelab::bitmap PROPERTIES
    INTERFACE_SOURCES "${slimelab_BITMAP_SOURCES}"
    INTERFACE_INCLUDE_DIRECTORIES "${slimelab_SRC}"
    INTERFACE_COMPILE_DEFINITIONS HWY_WANT_AVX3_DL
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_LINK_LIBRARIES "slimelab::sdk;slimelab::highway")
endif()

get_filename_component(slimelab_LIB "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(EXISTS "${slimelab_LIB}/libslimelab_webgpu.a" AND NOT TARGET slimelab::webgpu)
  add_library(slimelab::webgpu STATIC IMPORTED)
  set_target_properties(slimelab::webgpu PROPERTIES
    IMPORTED_LOCATION "${slimelab_LIB}/libslimelab_webgpu.a"
    INTERFACE_LINK_DIRECTORIES "${slimelab_LIB}"
    INTERFACE_LINK_LIBRARIES "slimelab::sdk;wgpu_native")
endif()

if(NOT TARGET slimelab::lab)
  get_filename_component(slimelab_LIBRARY "${CMAKE_CURRENT_LIST_DIR}/../../libslimelab.so" ABSOLUTE)
  add_library(slimelab::lab SHARED IMPORTED)
  set_target_properties(slimelab::lab PROPERTIES
    IMPORTED_LOCATION "${slimelab_LIBRARY}"
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_LINK_LIBRARIES slimelab::sdk)
endif()
