# Test programs and their data lie in tests/, in the build folder and in a package alike.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/answers ${PROJECT_BINARY_DIR}/tests/answers SYMBOLIC)

install(DIRECTORY answers DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)
install(PROGRAMS run-gpu-tests DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)

# Tests spend their time in plugins and in the program, so they are built for a quick compile.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_subdirectory(plugins)
add_subdirectory(mutants)

find_package(Catch2 REQUIRED)
add_library(test_support STATIC support/main.cpp support/program.cpp support/spawn_model.cpp support/subject.cpp)
set_source_files_properties(support/main.cpp support/program.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(support/subject.cpp PROPERTIES COMPILE_DEFINITIONS HWY_WANT_AVX3_DL)
target_compile_definitions(test_support PUBLIC SLIMELAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(test_support PUBLIC slimelab_cli Catch2::Catch2 slimelab::highway)

# Whenever ctest starts, it makes this call of a function in register.cmake.
function(call_in_ctest name call)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/register-${name}.cmake)
  file(WRITE ${script} "include([[${CMAKE_CURRENT_SOURCE_DIR}/register.cmake]])\n${call}\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

# Builds a folder's tests as one unit, which parses Catch2 once.
function(add_test_program folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(test-${folder} ${sources} ${ARGN})
  set_target_properties(test-${folder} PROPERTIES UNITY_BUILD ${SLIMELAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(test-${folder} PRIVATE test_support)
  install(TARGETS test-${folder} DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)
  call_in_ctest(${folder} "register_catch(${folder} [[${PROJECT_BINARY_DIR}]])")
endfunction()

add_test_program(scanners)                # each plugin, loaded into the test
add_test_program(layers fuzz/readers.cpp) # the host's layers, called directly
add_test_program(host)                    # the program, as a user drives it
target_compile_options(test-layers PRIVATE -O0)
target_compile_options(test-host PRIVATE -O0)
target_link_libraries(test-host PRIVATE nlohmann_json::nlohmann_json SQLiteCpp)
add_dependencies(test-scanners plugins)
add_dependencies(test-layers slimelab test-plugins)
add_dependencies(test-host manual slimelab slimelab_lab test-plugins)

if(TARGET slimelab_python)
  call_in_ctest(python "register_pytest([[${SLIMELAB_INTERPRETER}]] [[${PROJECT_BINARY_DIR}]])")
  install(DIRECTORY python DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)
else()
  add_test(NAME python COMMAND sh -c "echo 'The Python package was not built'; exit 77")
  set_tests_properties(python PROPERTIES SKIP_RETURN_CODE 77 LABELS "python;quick" TIMEOUT 60)
endif()

foreach(reader pattern list experiment record hits save)
  # Every build compiles the targets, so that CI sees them; only Clang can link them.
  add_library(fuzz-${reader}-target OBJECT fuzz/target.cpp)
  target_include_directories(fuzz-${reader}-target PUBLIC .)
  target_link_libraries(fuzz-${reader}-target PUBLIC slimelab_api)
  target_compile_definitions(fuzz-${reader}-target PRIVATE SLIMELAB_READER=try_${reader})
  if(SLIMELAB_FUZZ)
    add_executable(fuzz-${reader} fuzz/readers.cpp)
    target_link_libraries(fuzz-${reader} PRIVATE fuzz-${reader}-target -fsanitize=fuzzer)
  endif()
endforeach()
