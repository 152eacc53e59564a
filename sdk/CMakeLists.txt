add_library(slimelab_sdk INTERFACE)
add_library(slimelab::sdk ALIAS slimelab_sdk)
target_include_directories(slimelab_sdk INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)

include(cmake/slimelabPlugin.cmake)

# The CMake package is laid out in the build folder too, so that plugins can be built against that.
set(package ${PROJECT_BINARY_DIR}/lib/cmake/slimelab)
foreach(file slimelabConfig.cmake slimelabCuda.cmake slimelabPlugin.cmake slimelabRunPath.cmake
             plugin.map)
  configure_file(cmake/${file} ${package}/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/slimelabConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY ${package} DESTINATION lib/cmake)
publish_headers(include/slimelab)
