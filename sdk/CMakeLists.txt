add_library(slimelab_sdk INTERFACE)
add_library(slimelab::sdk ALIAS slimelab_sdk)
set_target_properties(slimelab_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(slimelab_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

include(cmake/slimelabPlugin.cmake)
