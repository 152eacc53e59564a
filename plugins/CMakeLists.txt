set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${SLIMELAB_PLUGIN_DIR})
add_custom_target(plugins)

# slimelab_add_plugin() for a plugin that ships with the program. Its sources include one another
# as "NAME/file.hpp". A CUDA plugin is left out where there is no toolkit.
function(builtin_plugin name device)
  if(device STREQUAL "cuda" AND NOT SLIMELAB_HAS_CUDA)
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
