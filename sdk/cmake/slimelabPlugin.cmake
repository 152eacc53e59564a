include("${CMAKE_CURRENT_LIST_DIR}/slimelabRunPath.cmake")

# Highway compiles a kernel once for each kind of CPU. The SDK's gain nothing from the latest kinds
# of x86. They need vectors of a known size, so on ARM they take NEON, which every CPU there has.
function(_slimelab_choose_vector_targets target unused)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(choice HWY_COMPILE_ONLY_STATIC "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
  else()
    set(used "HWY_AVX3_DL|HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_SSSE3|HWY_EMU128|HWY_SCALAR")
    set(choice "HWY_DISABLED_TARGETS=(~(${used})${unused})")
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS ${choice})
endfunction()

# Lets a target include "NAME.wgsl.hpp" for each such file, which has its text as shaders::NAME.
function(_slimelab_embed_shaders target)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file STEM name)
    string(MAKE_C_IDENTIFIER ${name} identifier)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders/${name}.wgsl.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace shaders {
inline constexpr std::string_view @identifier@ = R"wgsl(@text@)wgsl";
}
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders)
endfunction()

# slimelab_add_plugin(NAME DEVICE cpu|cuda|webgpu SOURCES ... [LIBRARIES ...])
#
# Adds the target NAME-DEVICE, which builds the plugin NAME-DEVICE.so. It exports one symbol and
# carries its compiler and flags for the record. The sources are C++20, C or, after
# slimelab_enable_cuda() or enable_language(CUDA), CUDA. Among the LIBRARIES may be
# slimelab::highway and slimelab::bitmap. For WebGPU, a source NAME.wgsl becomes the header
# "NAME.wgsl.hpp", with its text as shaders::NAME.
function(slimelab_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" DEVICE "SOURCES;LIBRARIES")
  if(arg_DEVICE STREQUAL "cuda")
    set(language CUDA)
  elseif(arg_DEVICE STREQUAL "cpu")
    set(language CXX)
    if("${arg_SOURCES}" MATCHES "^([^;]*\\.[ch](;|$))+$")
      set(language C)
    endif()
  elseif(arg_DEVICE STREQUAL "webgpu")
    if(NOT TARGET slimelab::webgpu)
      message(FATAL_ERROR "This slimelab was built without WebGPU.")
    endif()
    set(language CXX)
    list(APPEND arg_LIBRARIES slimelab::webgpu)
  else()
    message(FATAL_ERROR "slimelab_add_plugin(${name}) needs DEVICE cpu, cuda or webgpu")
  endif()

  set(target ${name}-${arg_DEVICE})
  add_library(${target} MODULE ${arg_SOURCES})
  list(FILTER arg_SOURCES INCLUDE REGEX "\\.wgsl$")
  if(arg_SOURCES)
    _slimelab_embed_shaders(${target} ${arg_SOURCES})
    # With an old-style run path it also finds the wgpu-native of whichever slimelab loads it.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endif()
  if("${arg_LIBRARIES}" MATCHES "slimelab::(highway|bitmap)")
    if(NOT TARGET ${CMAKE_MATCH_0})
      message(FATAL_ERROR "${CMAKE_MATCH_0} needs Highway, which was not found. Install it (Debian "
                          "calls it libhwy-dev), or add its folder to CMAKE_PREFIX_PATH.")
    endif()
    # Highway includes a source again for each kind of CPU, by the name in HWY_TARGET_INCLUDE.
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-iquote${CMAKE_CURRENT_SOURCE_DIR}>")
  endif()
  target_link_libraries(${target} PRIVATE slimelab::sdk ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map" "LINKER:-z,defs")
  # At the end of the folder, when the target has all its libraries.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _slimelab_link_with_final_run_path ${target})")

  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  set(build ${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}
            ${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${type}})
  if(language STREQUAL "CUDA")
    # Spelt out even where they are nvcc's defaults, so that the record states them.
    if(NOT DEFINED SLIMELAB_CUDA_MATH)
      set(SLIMELAB_CUDA_MATH --fmad=true --ftz=false)
    endif()
    list(APPEND build ${SLIMELAB_CUDA_MATH})
    # CMake 3.25 cannot ask nvcc for C++20 by itself.
    target_compile_options(${target} PRIVATE
      -std=c++20 "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;${SLIMELAB_CUDA_MATH}>")
    # So that the plugin can tell which cards it runs on without starting them.
    target_compile_definitions(${target} PRIVATE
      "SLIMELAB_CUDA_CODE=\"$<JOIN:$<TARGET_PROPERTY:CUDA_ARCHITECTURES>, >\"")
  elseif(language STREQUAL "CXX")
    target_compile_features(${target} PRIVATE cxx_std_20)
  endif()
  list(JOIN build " " build)
  string(REGEX REPLACE "[\",]" " " build "${build}")  # nvcc splits a definition at each comma
  target_compile_definitions(${target} PRIVATE "SLIMELAB_BUILD=\"${build}\"")
endfunction()
