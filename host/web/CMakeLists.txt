# The engine of the web page: the host's layers and the CPU scanners as one WebAssembly module.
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
include_directories(${top}/sdk/include ${top}/plugins ${top}/host ${top}/host/include)

# Each scanner's entry gets a name of its own. fft is left out, as FFTW is under the GPL; hunt, as
# it is for GPUs and minutes.
set(scanners)
foreach(name direct tiled probe sieve density groups solver arc bedrock)
  file(GLOB sources CONFIGURE_DEPENDS ${top}/plugins/${name}/*.cpp)
  add_library(${name} OBJECT ${sources})
  target_compile_definitions(${name} PRIVATE slimelab_plugin=slimelab_${name})
  target_compile_options(${name} PRIVATE -O3)
  list(APPEND scanners ${name})
endforeach()

# add_part(FOLDER LEVEL PATTERN...) compiles some files of a layer as one unit.
set(parts)
function(add_part folder level)
  list(TRANSFORM ARGN REPLACE ".+" "${top}/host/${folder}/\\0.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(write_file|system|sorter|resolve_scanners|sweep)\\.cpp$")
  add_library(${folder} OBJECT ${sources})
  set_target_properties(${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${folder} PRIVATE ${level})
  set(parts ${parts} ${folder} PARENT_SCOPE)
endfunction()

add_part(base -Os *)
add_part(game -O2 *)
add_part(reference -O2 *)
add_part(query -O2 *)
add_part(answer -O2 *)
add_part(search -O2 *)
add_part(plugin -Os library)
add_part(experiment -Os *)
add_part(draw -Os chunk_map picture table)
add_part(export -Os *)
add_part(present -Os hit_table hits_csv recovery_report remarks)
add_part(os -Os scratch_file)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(engine ${sources})
set_target_properties(engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(engine PRIVATE -O2)
target_link_libraries(engine PRIVATE ${parts} ${scanners} libraries)
# conda-forge's Binaryen is too old for the passes of a higher level.
target_link_options(engine PRIVATE -O1 -fwasm-exceptions --no-entry -Wl,--strip-all
  -sMODULARIZE -sENVIRONMENT=worker -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=2MB -sDYNAMIC_EXECUTION=0
  -sASSERTIONS=0 -sEXPORTED_FUNCTIONS=_slimelab_buffer,_slimelab_call
  -sEXPORTED_RUNTIME_METHODS=HEAPU8)
