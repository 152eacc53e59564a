cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for gdb")
project(starter LANGUAGES CXX)

execute_process(COMMAND slimelab --prefix OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(slimelab QUIET HINTS ${prefix})
if(NOT slimelab_FOUND)
  message(FATAL_ERROR "slimelab was not found. Put its bin/ on the PATH, or name the folder that "
                      "holds bin/: cmake -B build -DCMAKE_PREFIX_PATH=FOLDER")
endif()

slimelab_add_plugin(starter DEVICE cpu SOURCES cpu.cpp)

if(EXISTS ${PROJECT_SOURCE_DIR}/cuda.cu)
  slimelab_enable_cuda()  # for this machine's cards; -DSLIMELAB_ARCHITECTURES=every for all
  if(SLIMELAB_HAS_CUDA)
    slimelab_add_plugin(starter DEVICE cuda SOURCES cuda.cu)
  endif()
endif()

if(EXISTS ${PROJECT_SOURCE_DIR}/scan.wgsl)
  slimelab_add_plugin(starter DEVICE webgpu SOURCES webgpu.cpp scan.wgsl)
endif()
