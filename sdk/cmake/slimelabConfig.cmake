# find_package(slimelab) gives slimelab::lab, the library; and for plugins, the header-only target
# slimelab::sdk, slimelab_add_plugin() and slimelab_enable_cuda().
# This file lies in lib/cmake/slimelab/ of an installation or a build folder, wherever that is.
if(CMAKE_VERSION VERSION_LESS 3.22)
  message(FATAL_ERROR "slimelab needs CMake 3.22 or later")
endif()

if(NOT TARGET slimelab::sdk)
  get_filename_component(slimelab_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(slimelab::sdk INTERFACE IMPORTED)
  set_target_properties(slimelab::sdk PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${slimelab_INCLUDE_DIR}")
endif()

if(NOT TARGET slimelab::lab)
  get_filename_component(slimelab_LIBRARY "${CMAKE_CURRENT_LIST_DIR}/../../libslimelab.so" ABSOLUTE)
  add_library(slimelab::lab SHARED IMPORTED)
  set_target_properties(slimelab::lab PROPERTIES
    IMPORTED_LOCATION "${slimelab_LIBRARY}"
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_LINK_LIBRARIES slimelab::sdk)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/slimelabCuda.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/slimelabPlugin.cmake")
