cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for gdb")
project(starter LANGUAGES CXX)

find_package(slimelab QUIET)
if(NOT slimelab_FOUND)
  message(FATAL_ERROR "slimelab was not found. Put its bin/ on the PATH, or name the folder that "
                      "holds bin/: cmake -B build -DCMAKE_PREFIX_PATH=FOLDER")
endif()

slimelab_add_plugin(starter DEVICE cpu SOURCES cpu.cpp)

if(EXISTS ${PROJECT_SOURCE_DIR}/cuda.cu)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # Machine code for Hopper, and PTX that the driver compiles for any other card from Turing on.
    set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "GPU architectures")
    enable_language(CUDA)
    slimelab_add_plugin(starter DEVICE cuda SOURCES cuda.cu)
  else()
    message(WARNING "No CUDA Toolkit (nvcc) was found: cuda.cu is left out")
    unset(CMAKE_CUDA_COMPILER CACHE)  # look again next time
  endif()
endif()
