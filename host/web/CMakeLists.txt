# The engine of the web page: the host's layers and the scanners as one WebAssembly module.
# It is a project of its own, which `./dev web` configures with Emscripten.
cmake_minimum_required(VERSION 3.22)
project(slimelab-web LANGUAGES C CXX)

set(top ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-msimd128 -fwasm-exceptions -DNDEBUG)
include(libraries.cmake)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(SLIMELAB_WERROR)
  add_compile_options(-Werror)
endif()
include_directories(${top}/sdk/include ${top}/host ${top}/host/include)

# Each scanner's entry gets a name of its own. fft is left out, as FFTW is under the GPL.
file(GLOB sources CONFIGURE_DEPENDS ${top}/sdk/src/bitmap/cpu_*.cpp)
add_library(bitmap OBJECT ${sources})
target_include_directories(bitmap PRIVATE ${top}/sdk/src)
target_compile_options(bitmap PRIVATE -O3)
set(scanners bitmap)
foreach(name direct tiled probe sieve density groups solver arc hunt bedrock)
  file(GLOB sources CONFIGURE_DEPENDS ${top}/plugins/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/webgpu\\.cpp$")
  add_library(${name} OBJECT ${sources})
  target_compile_definitions(${name} PRIVATE slimelab_plugin=slimelab_${name})
  target_include_directories(${name} PRIVATE ${top}/plugins)
  target_compile_options(${name} PRIVATE -O3)
  list(APPEND scanners ${name})
endforeach()

# The scanners for WebGPU. card.cpp takes the place of wgpu-native.
include(${top}/sdk/cmake/slimelabPlugin.cmake)
file(GLOB sources CONFIGURE_DEPENDS ${top}/sdk/src/webgpu/*scanner.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${top}/sdk/src/webgpu/*.wgsl ${top}/plugins/*/*.wgsl)
add_library(webgpu OBJECT ${sources})
foreach(name density groups)
  target_sources(webgpu PRIVATE ${top}/plugins/${name}/webgpu.cpp)
  set_source_files_properties(${top}/plugins/${name}/webgpu.cpp PROPERTIES
    COMPILE_DEFINITIONS slimelab_plugin=slimelab_${name}_webgpu)
endforeach()
_slimelab_embed_shaders(webgpu ${shaders})
target_include_directories(webgpu PRIVATE ${top}/plugins)
target_compile_options(webgpu PRIVATE -O2)
list(APPEND scanners webgpu)

# The lower house, each layer as one unit.
include(${top}/host/layers.cmake)
foreach(layer ${lower_house})
  file(GLOB sources CONFIGURE_DEPENDS ${top}/host/${layer}/*.cpp)
  add_library(${layer} OBJECT ${sources})
  set_target_properties(${layer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${layer} PRIVATE -Os)
  if(layer IN_LIST hot_layers)
    target_compile_options(${layer} PRIVATE -O2)
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(engine ${sources})
set_target_properties(engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(engine PRIVATE -O2)
target_link_libraries(engine PRIVATE ${lower_house} ${scanners} libraries)
# conda-forge's Binaryen is too old for the passes of a higher level.
target_link_options(engine PRIVATE -O1 -fwasm-exceptions --no-entry -Wl,--strip-all
  -sMODULARIZE -sENVIRONMENT=worker -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB -sDYNAMIC_EXECUTION=0
  -sASSERTIONS=0 -sEXPORTED_FUNCTIONS=_slimelab_buffer,_slimelab_call
  -sEXPORTED_RUNTIME_METHODS=HEAPU8)
