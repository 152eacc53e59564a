# publish_headers(FOLDER) installs what the folder holds under include/slimelab/. The build folder
# gets links there, so that projects can be built against it as against an installation.
if(IS_SYMLINK ${PROJECT_BINARY_DIR}/include)  # links must not be made through a link
  file(REMOVE ${PROJECT_BINARY_DIR}/include)
endif()

function(publish_headers folder)
  cmake_path(ABSOLUTE_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/slimelab)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  foreach(name IN LISTS names)
    file(CREATE_LINK ${folder}/${name} ${PROJECT_BINARY_DIR}/include/slimelab/${name} SYMBOLIC)
  endforeach()
  install(DIRECTORY ${folder} DESTINATION include)
endfunction()
