cmake_minimum_required(VERSION 3.22)
project(slimelab VERSION 0.2.0 LANGUAGES C CXX)

option(SLIMELAB_CUDA "Build the CUDA plugins if the toolkit is found" ON)
option(SLIMELAB_WEBGPU "Build the WebGPU plugins if wgpu-native is found" ON)
option(SLIMELAB_PYTHON "Build the Python package if Python's headers are found" ON)
option(SLIMELAB_TESTS "Build the tests" ON)
option(SLIMELAB_WERROR "Treat warnings as errors" OFF)
option(SLIMELAB_UNITY "Compile each folder of the host as one unit" ON)

set(SLIMELAB_ARCHITECTURES "" CACHE STRING
    "'every', 'native' for what this machine can run, or a list in place of CMAKE_CUDA_ARCHITECTURES")
set(SLIMELAB_WGPU_ROOT ${PROJECT_BINARY_DIR}/conda/webgpu CACHE PATH "Where wgpu-native 27 may be")

include(cmake/Compilers.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Headers.cmake)

# The build tree has the layout of an installation, so the program finds its plugins the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(SLIMELAB_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/slimelab)

# A file looks for libraries in lib/, where a package puts them, and then where the linker found
# them. An old-style RPATH serves the libraries of those libraries too. The build tree has the same
# run paths: CMake would pad its own with empty entries, which stand for the current folder.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib $ORIGIN/.. /usr/local/cuda/lib64)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--disable-new-dtags")
string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,--disable-new-dtags")

add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(host)
include(cmake/Manual.cmake)

if(SLIMELAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/gpu)
endif()
