# slimelab_enable_cuda([PTX ARCHITECTURE...])
#
# Enables the language CUDA if nvcc works, or says why not. Sets SLIMELAB_HAS_CUDA.
#
# The build gets machine code for this machine's cards, and PTX for 75 (or for those named), which
# the driver compiles for any later card. SLIMELAB_ARCHITECTURES overrides that with `native` (no
# PTX, and no CUDA without a card), `every` or a list, and CMAKE_CUDA_ARCHITECTURES with a list.
cmake_policy(VERSION 3.22)

macro(slimelab_enable_cuda)
  _slimelab_find_cuda(${ARGN})
  if(SLIMELAB_HAS_CUDA)
    enable_language(CUDA)
  endif()
endmacro()

function(_slimelab_find_cuda)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" PTX)
  if(NOT arg_PTX)
    set(arg_PTX 75)
  endif()
  set(SLIMELAB_HAS_CUDA OFF PARENT_SCOPE)

  _slimelab_cards(cards)
  if(SLIMELAB_ARCHITECTURES STREQUAL "native" AND NOT cards)
    message(NOTICE "This machine has no NVIDIA GPU: building for the CPU only")
    return()
  endif()
  _slimelab_working_nvcc(nvcc)
  if(NOT nvcc)
    return()
  endif()

  _slimelab_architectures(architectures "${nvcc}" "${cards}" "${arg_PTX}")
  message(STATUS "GPU architectures: ${architectures}")
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} PARENT_SCOPE)
  set(SLIMELAB_HAS_CUDA ON PARENT_SCOPE)
endfunction()

# The architectures of this machine's cards, such as 86. WSL2 keeps nvidia-smi in a folder of its own.
function(_slimelab_cards out)
  find_program(smi nvidia-smi PATHS /usr/lib/wsl/lib NO_CACHE)
  execute_process(COMMAND ${smi} --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE text ERROR_QUIET)
  string(REPLACE "\n" ";" cards "${text}")
  list(FILTER cards INCLUDE REGEX "^[0-9]+\\.[0-9]\r?$")
  list(TRANSFORM cards REPLACE "[^0-9]" "")
  set(${out} "${cards}" PARENT_SCOPE)
endfunction()

# The nvcc that CMake would take, if it can compile C++20 here.
function(_slimelab_working_nvcc out)
  set(${out} "" PARENT_SCOPE)
  if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    separate_arguments(nvcc UNIX_COMMAND "$ENV{CUDACXX}")
  else()
    unset(CMAKE_CUDA_COMPILER CACHE)  # an earlier search may have left NOTFOUND
    set(nvcc nvcc-NOTFOUND)
    find_program(nvcc nvcc PATHS ENV CUDA_PATH PATH_SUFFIXES bin NO_CACHE)
  endif()
  if(NOT nvcc)
    message(NOTICE "No CUDA Toolkit (nvcc) was found: building for the CPU only")
    return()
  endif()

  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(version MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12)
    message(NOTICE "CUDA ${CMAKE_MATCH_1} has no C++20: building for the CPU only. "
                   "Install the CUDA Toolkit 12 or later.")
    return()
  endif()

  if(NOT "${nvcc}" STREQUAL "${_SLIMELAB_WORKING_NVCC}")
    _slimelab_try_nvcc(error "${nvcc}")
    if(NOT error STREQUAL "")
      message(NOTICE "${nvcc} cannot compile an empty file: building for the CPU only. It says:\n\n"
        "${error}\n\n"
        "If it rejects the C++ compiler, install a version that it takes and name that, as in\n"
        "CUDAHOSTCXX=g++-13 before the same command. Or install a newer CUDA Toolkit.")
      return()
    endif()
    set(_SLIMELAB_WORKING_NVCC "${nvcc}" CACHE INTERNAL "")
  endif()
  set(${out} "${nvcc}" PARENT_SCOPE)
endfunction()

# What goes wrong with an empty file, or nothing.
function(_slimelab_try_nvcc out nvcc)
  separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    list(APPEND flags "-ccbin=$ENV{CUDAHOSTCXX}")
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  set(empty ${CMAKE_BINARY_DIR}/CMakeFiles/empty.cu)
  file(WRITE ${empty} "")
  execute_process(COMMAND ${nvcc} ${flags} -std=c++20 -c ${empty} -o ${empty}.o
                  RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
  set(error "")
  if(NOT status EQUAL 0)
    string(STRIP "${said}(exit status: ${status})" error)
  endif()
  set(${out} "${error}" PARENT_SCOPE)
endfunction()

function(_slimelab_architectures out nvcc cards ptx)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE text)
  string(REGEX MATCHALL "[0-9]+" known "${text}")
  list(SORT known COMPARE NATURAL)

  # Code for sm_X0 runs on every sm_XY, so it serves a card that is newer than the toolkit.
  set(own "")
  foreach(card IN LISTS cards)
    string(REGEX REPLACE ".$" 0 family ${card})
    if(card LESS 75)
      message(NOTICE "A GPU of architecture ${card} is too old: slimelab needs 75 (Turing) or later")
    elseif(card IN_LIST known)
      list(APPEND own ${card}-real)
    elseif(family IN_LIST known)
      list(APPEND own ${family}-real)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES own)
  list(TRANSFORM ptx APPEND -virtual)

  if(SLIMELAB_ARCHITECTURES STREQUAL "every")
    # 110 exists only in Arm modules. The newest has PTX too, for all cards to come.
    list(FILTER known INCLUDE REGEX "^(75|8[069]|90|1[02-9]0)$")
    list(POP_BACK known newest)
    list(TRANSFORM known APPEND -real)
    set(chosen ${known} ${newest})
  elseif(SLIMELAB_ARCHITECTURES STREQUAL "native" AND own)
    set(chosen ${own})
  elseif(SLIMELAB_ARCHITECTURES AND NOT SLIMELAB_ARCHITECTURES STREQUAL "native")
    set(chosen ${SLIMELAB_ARCHITECTURES})
  elseif(CMAKE_CUDA_ARCHITECTURES)
    set(chosen ${CMAKE_CUDA_ARCHITECTURES})
  elseif(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(chosen $ENV{CUDAARCHS})
  elseif(own)
    set(chosen ${ptx} ${own})
  else()
    set(chosen ${ptx} 90-real)  # a cluster's login node, perhaps
  endif()
  set(${out} "${chosen}" PARENT_SCOPE)
endfunction()
