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
  # The architectures of this machine's cards, such as 86.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" cards "${cards}")
  list(TRANSFORM cards REPLACE "[^0-9]" "")
  list(REMOVE_DUPLICATES cards)
  if(SLIMELAB_ARCHITECTURES STREQUAL "native" AND NOT cards)
    message(NOTICE "This machine has no NVIDIA GPU: building for the CPU only")
    return()
  endif()

  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(NOTICE "No CUDA Toolkit (nvcc) was found: building for the CPU only")
    unset(CMAKE_CUDA_COMPILER CACHE)  # look again next time
    return()
  endif()

  # Machine code for Hopper, and PTX that the driver compiles for any other card from Turing on.
  # Ampere's PTX is there for the tensor core instructions of `density`.
  set(CMAKE_CUDA_ARCHITECTURES "75-virtual;80-virtual;90-real" CACHE STRING "GPU architectures")
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  if(SLIMELAB_ARCHITECTURES STREQUAL "native")
    list(JOIN cards "|" any_card)
    string(REGEX MATCHALL "_(${any_card})\n" usable "${known}")
    if(usable)
      list(TRANSFORM usable REPLACE "_([0-9]+)\n" "\\1-real")
      set(CMAKE_CUDA_ARCHITECTURES ${usable})
    endif()
  elseif(SLIMELAB_ARCHITECTURES STREQUAL "every")
    # Code for sm_X0 runs on every sm_XY, and the newest PTX on all cards to come.
    string(REGEX MATCHALL "_(75|[89]0|1[0-9]0)\n" majors "${known}")
    list(TRANSFORM majors REPLACE "[^0-9]" "")
    list(SORT majors COMPARE NATURAL)
    list(POP_BACK majors newest)
    list(TRANSFORM majors APPEND -real)
    set(CMAKE_CUDA_ARCHITECTURES ${majors} ${newest})
  elseif(SLIMELAB_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${SLIMELAB_ARCHITECTURES})
  endif()
  enable_language(CUDA)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
    message(NOTICE "CUDA ${CMAKE_CUDA_COMPILER_VERSION} has no C++20: building for the CPU only")
    return()
  endif()
  find_package(CUDAToolkit REQUIRED)
  set(SLIMELAB_HAS_CUDA ON)
  # The nvcc on the path may be a wrapper script that lies outside its toolkit.
  set(SLIMELAB_CUDA_ROOT ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT} CACHE INTERNAL "For ./dev lint")
endif()
