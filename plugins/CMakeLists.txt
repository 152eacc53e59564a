set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${SLIMELAB_PLUGIN_DIR})
add_custom_target(plugins)

# slimelab_add_plugin() for a plugin that ships with the program. Its sources include one another
# as "NAME/file.hpp". One for a GPU is left out where the build lacks that device.
function(builtin_plugin name device)
  if((device STREQUAL "cuda" AND NOT SLIMELAB_HAS_CUDA) OR
     (device STREQUAL "webgpu" AND NOT TARGET slimelab::webgpu))
    return()
  endif()
  slimelab_add_plugin(${name} DEVICE ${device} ${ARGN})
  target_include_directories(${name}-${device} PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
  add_dependencies(plugins ${name}-${device})
  install(TARGETS ${name}-${device} LIBRARY DESTINATION lib/slimelab)
endfunction()

# A new algorithm is a new folder.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
