# Test programs and their data lie in tests/, in the build folder and in a package alike.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/answers ${PROJECT_BINARY_DIR}/tests/answers SYMBOLIC)

install(DIRECTORY answers DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)
install(PROGRAMS run-gpu-tests DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)

# Tests spend their time in plugins and in the program, so they are built for a quick compile.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

find_package(Catch2 REQUIRED)
add_library(test_support STATIC support/main.cpp support/subject.cpp)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(test_support PUBLIC slimelab_core Catch2::Catch2 PkgConfig::highway)

# Adds a test program. Its tests tagged [cuda], if it has any, are a ctest entry of their own.
function(add_test_program name)
  add_executable(test-${name} ${ARGN})
  target_link_libraries(test-${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND test-${name} "~[cuda]")
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} tags REGEX "\\[cuda\\]")
    if(tags)
      add_test(NAME ${name}-gpu COMMAND test-${name} "[cuda]")
      set_tests_properties(${name}-gpu PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
      install(TARGETS test-${name} DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)
      break()
    endif()
  endforeach()
endfunction()

file(GLOB sources CONFIGURE_DEPENDS scanners/*_test.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/(.*)_test.cpp" "\\1" name ${source})
  add_test_program(${name} ${source})
endforeach()

# Tests of the host call its library, or drive the program itself.
add_library(test_program STATIC support/program.cpp)
target_link_libraries(test_program PUBLIC test_support slimelab_host)
target_compile_definitions(test_program PUBLIC SLIMELAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_program PUBLIC -O0)
add_dependencies(test_program slimelab)
add_subdirectory(plugins)
add_dependencies(test_program test-plugins)

file(GLOB sources CONFIGURE_DEPENDS host/*_test.cpp)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/(.*)_test.cpp" "\\1" name ${source})
  add_test_program(${name} ${source})
  target_link_libraries(test-${name} PRIVATE test_program)
endforeach()

target_sources(test-readers PRIVATE fuzz/readers.cpp)
foreach(reader pattern experiment record)
  # Every build compiles the targets, so that CI sees them; only Clang can link them.
  add_library(fuzz-${reader}-target OBJECT fuzz/target.cpp)
  target_include_directories(fuzz-${reader}-target PUBLIC .)
  target_link_libraries(fuzz-${reader}-target PUBLIC slimelab_host)
  target_compile_definitions(fuzz-${reader}-target PRIVATE SLIMELAB_READER=try_${reader})
  if(SLIMELAB_FUZZ)
    add_executable(fuzz-${reader} fuzz/readers.cpp)
    target_link_libraries(fuzz-${reader} PRIVATE fuzz-${reader}-target -fsanitize=fuzzer)
  endif()
endforeach()
