# Plugins for the tests of the host. They stay out of lib/slimelab/, where the program would list
# them.
set(folder tests/plugins)
add_custom_target(test-plugins)

function(test_plugin name device)
  slimelab_add_plugin(${name} DEVICE ${device} SOURCES ${ARGN})
  set_target_properties(${name}-${device} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_dependencies(test-plugins ${name}-${device})
  install(TARGETS ${name}-${device} LIBRARY DESTINATION ${folder}
          COMPONENT tests EXCLUDE_FROM_ALL)
endfunction()

# plain.c is a correct scanner under the name "plain", and has one fault under each other name.
foreach(name plain crashes hangs prints throws other-abi no-entry misses-seam misses-large-seam
             ignores-redraw wraps-wrongly reports-twice invents ignores-raise miscounts
             runs-once remembers declines)
  test_plugin(${name} cpu plain.c)
  string(TOUPPER ${name} fault)
  string(REPLACE "-" "_" fault ${fault})
  target_compile_definitions(${name}-cpu PRIVATE NAME="${name}" FAULT=${fault})
endforeach()
target_sources(throws-cpu PRIVATE throws.cpp)
target_compile_options(throws-cpu PRIVATE -fexceptions)
target_compile_definitions(no-entry-cpu PRIVATE slimelab_plugin=another_entry)

add_library(test-abi-layout OBJECT abi_layout.cpp)
target_link_libraries(test-abi-layout PRIVATE slimelab::sdk)
target_compile_features(test-abi-layout PRIVATE cxx_std_20)

test_plugin(idle cpu idle.cpp)
test_plugin(starter cpu ${PROJECT_SOURCE_DIR}/sdk/starter/cpu.cpp)
add_library(starter-in-c OBJECT ${PROJECT_SOURCE_DIR}/sdk/starter/cpu.c)  # for the warnings and the linter
target_link_libraries(starter-in-c PRIVATE slimelab::sdk)
target_compile_definitions(starter-in-c PRIVATE SLIMELAB_BUILD="")
if(SLIMELAB_HAS_CUDA)
  test_plugin(starter cuda ${PROJECT_SOURCE_DIR}/sdk/starter/cuda.cu)
  test_plugin(illegal-access cuda illegal_access.cu)
endif()

if(TARGET slimelab::webgpu)
  test_plugin(starter webgpu ${PROJECT_SOURCE_DIR}/sdk/starter/webgpu.cpp ${PROJECT_SOURCE_DIR}/sdk/starter/scan.wgsl)
  add_library(mock-webgpu MODULE mock_webgpu.cpp)
  set_target_properties(mock-webgpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/preload)
  target_include_directories(mock-webgpu SYSTEM PRIVATE ${WGPU_INCLUDE_DIR})
  target_compile_features(mock-webgpu PRIVATE cxx_std_20)
  add_dependencies(test-plugins mock-webgpu)
  install(TARGETS mock-webgpu LIBRARY DESTINATION tests/preload COMPONENT tests EXCLUDE_FROM_ALL)
endif()

# Two builds of one plugin, each alone in a folder.
foreach(name knobs knobs-2)
  set(folder tests/plugins/${name})
  test_plugin(${name} cpu knobs.cpp)
  set_target_properties(${name}-cpu PROPERTIES OUTPUT_NAME knobs-cpu)
endforeach()
target_compile_definitions(knobs-cpu PRIVATE KNOBS_VERSION="1")
target_compile_definitions(knobs-2-cpu PRIVATE KNOBS_VERSION="2")

set(folder tests/plugins/crashes-in-plan)
test_plugin(crashes-in-plan cpu plain.c)
target_compile_definitions(crashes-in-plan-cpu PRIVATE NAME="crashes-in-plan" FAULT=CRASHES_IN_PLAN)

set(folder tests/plugins/mock)
foreach(device cpu cuda)
  test_plugin(mock-${device} cpu mock_gpu.cpp)
  set_target_properties(mock-${device}-cpu PROPERTIES OUTPUT_NAME mock-${device})
  target_compile_definitions(mock-${device}-cpu PRIVATE DEVICE="${device}")
endforeach()

foreach(library cuda nvidia-ml)
  add_library(mock-${library}-driver MODULE mock_driver.cpp)
  set_target_properties(mock-${library}-driver PROPERTIES OUTPUT_NAME ${library} SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}/driver)
  target_compile_features(mock-${library}-driver PRIVATE cxx_std_20)
  add_dependencies(test-plugins mock-${library}-driver)
  install(TARGETS mock-${library}-driver LIBRARY DESTINATION ${folder}/driver COMPONENT tests EXCLUDE_FROM_ALL)
endforeach()

# What `new-plugin` wrote in the first release. It must always compile, so never edit it.
set(folder tests/plugins/release-1)
test_plugin(starter-1 cpu starter-1/cpu.cpp)
if(SLIMELAB_HAS_CUDA)
  test_plugin(starter-1 cuda starter-1/cuda.cu)
endif()
