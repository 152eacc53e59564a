# The package lies in python/slimelab/ of a build folder or an installation. In a wheel it is itself
# the installation, with bin/ and lib/ inside it.
if(SKBUILD)
  set(need REQUIRED)
  set(destination .)
else()
  set(need QUIET)
  set(destination python/slimelab)
endif()

find_package(Python 3.10 ${need} COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 2.10 CONFIG ${need})
endif()
if(NOT pybind11_FOUND)
  message(NOTICE "No Python headers or no pybind11 were found: building without the Python package")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/slimelab)
Python_add_library(slimelab_python MODULE WITH_SOABI bridge.cpp core.cpp rule.cpp)
target_link_libraries(slimelab_python PRIVATE slimelab::lab slimelab::bitmap pybind11::headers)
target_compile_definitions(slimelab_python PRIVATE SLIMELAB_VERSION="${PROJECT_VERSION}")
target_compile_options(slimelab_python PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(slimelab_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../../lib")
add_dependencies(fronts slimelab_python)
set(SLIMELAB_INTERPRETER ${Python_EXECUTABLE} CACHE INTERNAL "For the tests")

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS slimelab/*.py slimelab/*.pyi slimelab/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
install(FILES ${files} DESTINATION ${destination})
install(TARGETS slimelab_python DESTINATION ${destination})

set(worker ${PROJECT_BINARY_DIR}/bin/slimelab-python-worker)
configure_file(worker.sh.in ${worker} @ONLY USE_SOURCE_PERMISSIONS)
install(PROGRAMS ${worker} DESTINATION bin)

add_custom_command(OUTPUT ${package}/_commands.pyi
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/make_stub.py ${package}
  DEPENDS make_stub.py slimelab/_commands.py slimelab_python slimelab_lab)
add_custom_target(slimelab_stub ALL DEPENDS ${package}/_commands.pyi)
add_dependencies(fronts slimelab_stub)
install(FILES ${package}/_commands.pyi DESTINATION ${destination})
