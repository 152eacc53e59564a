# Warnings, and CUDA where there is a toolkit. Sets SLIMELAB_HAS_CUDA.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall;-Xcompiler=-Wextra>")
if(SLIMELAB_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  foreach(language C CXX CUDA)
    set(CMAKE_${language}_COMPILER_LAUNCHER ${CCACHE})
  endforeach()
endif()

set(SLIMELAB_HAS_CUDA OFF)
unset(SLIMELAB_CUDA_ROOT CACHE)
if(SLIMELAB_CUDA)
  include(${PROJECT_SOURCE_DIR}/sdk/cmake/slimelabCuda.cmake)
  slimelab_enable_cuda(PTX 75 80)  # Ampere's has the tensor core instructions of `density`
endif()
if(SLIMELAB_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  # The nvcc on the path may be a wrapper script that lies outside its toolkit.
  set(SLIMELAB_CUDA_ROOT ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT} CACHE INTERNAL "For ./dev lint")
endif()
