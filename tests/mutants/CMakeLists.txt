# One library holds every mutant, and its option `mutant` says which one runs.
set(folder tests/mutants)
test_plugin(mutant cpu mutant.cpp)
target_link_libraries(mutant-cpu PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(mutant-cpu solver-cpu sieve-cpu)
