# Registers the tests when ctest starts, by asking the test programs and pytest what they hold.
#
# A C++ case is the entry "FOLDER/FILE: NAME". Its labels are its folder, its file and its tags:
#   [slow]         not in the quick set, for a case that takes more than about two seconds
#   [cuda]         needs a GPU, and has it alone; not in the quick set
#   [threads]      also runs under ThreadSanitizer, if it lies in layers/
#   [each-plugin]  an entry for each CPU plugin, which plugins_for() then gives alone
# Any case that is neither slow nor for CUDA has the label `quick`.
#
# A Python file is the entry "python/FILE". A test that is marked `slow` or takes the fixture `gpu`
# is an entry of its own.
cmake_policy(VERSION 3.22)

# set_up_entry(NAME LABELS...) gives an entry its labels, and what follows from them.
function(set_up_entry name)
  set(labels ${ARGN})
  # The limits are there to end a hang. They leave room for sanitizers and for a busy machine.
  set(seconds 900)
  if("cuda" IN_LIST labels)
    set_tests_properties("${name}" PROPERTIES RESOURCE_LOCK gpu)
  elseif(NOT "slow" IN_LIST labels)
    list(APPEND labels quick)
    set(seconds 300)
  endif()
  set_tests_properties("${name}" PROPERTIES LABELS "${labels}" TIMEOUT ${seconds} SKIP_RETURN_CODE 77)
endfunction()

# register_listed(FOLDER COMMAND...) makes the calls that a command prints. If it fails or lists
# nothing, the folder gets one entry, which shows why and fails.
function(register_listed folder)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output RESULT_VARIABLE status ERROR_QUIET)
  if(status EQUAL 0 AND output MATCHES "add_[a-z]+_case\\(.*\\]==\\]\\)")
    cmake_language(EVAL CODE "${CMAKE_MATCH_0}")
  else()
    add_test("${folder}: its tests can be listed" sh -c [["$@" && false]] sh ${ARGN})
    set_up_entry("${folder}: its tests can be listed" ${folder})
  endif()
endfunction()

function(add_catch_entry name)
  add_test("${name}" "${build}/tests/test-${folder}" "${selector}" --warn NoAssertions)
  set_tests_properties("${name}" PROPERTIES FAIL_REGULAR_EXPRESSION "No tests ran")
  set_up_entry("${name}" ${folder} ${file} ${tags})
endfunction()

function(add_catch_case file title selector tags)
  string(REGEX REPLACE "_test$" "" file "${file}")
  string(REGEX MATCHALL "[^][]+" tags "${tags}")
  set(name "${folder}/${file}: ${title}")
  if(file STREQUAL "docs")
    list(APPEND tags slow)  # the manual's commands compile plugins and search whole worlds
  endif()
  if("cuda" IN_LIST tags)
    string(PREPEND selector "[cuda]")  # main() then looks for a GPU first
  endif()
  if(NOT "each-plugin" IN_LIST tags)
    add_catch_entry("${name}")
    return()
  endif()
  file(GLOB plugins "${build}/lib/slimelab/*-cpu.so")
  if(NOT plugins)
    add_catch_entry("${name}")  # which fails
  endif()
  foreach(plugin IN LISTS plugins)
    string(REGEX REPLACE ".*/(.*)-cpu\\.so" "\\1" scanner "${plugin}")
    if("$ENV{SLIMELAB_TEST_SCANNER}" MATCHES "^(${scanner})?$")
      add_catch_entry("${name} (${scanner})")
      set_tests_properties("${name} (${scanner})" PROPERTIES ENVIRONMENT SLIMELAB_TEST_SCANNER=${scanner})
    endif()
  endforeach()
endfunction()

function(register_catch folder build)
  register_listed(${folder} "${build}/tests/test-${folder}" --list-for-ctest)
endfunction()

# A `test` is a function's name with its parameters, or empty for the quick tests of a file.
function(add_pytest_case file test label)
  set(name "python/${file}")
  set(selection "${tests}/test_${file}.py")
  if(test STREQUAL "")
    list(APPEND selection -m "not slow and not cuda")
  else()
    string(APPEND name ": ${test}")
    string(APPEND selection "::${test}")
  endif()
  add_test("${name}" ${pytest} -rs --skip-status 77 ${selection})
  set_up_entry("${name}" python ${file} ${label})
endfunction()

function(register_pytest python build)
  set(tests "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/python")
  set(pytest env "PYTHONPATH=${build}/python" "${python}" -B -m pytest -q -p no:cacheprovider)
  register_listed(python ${pytest} "${tests}" --list-for-ctest)
endfunction()
