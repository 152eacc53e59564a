# CMake pads the run path of a file that it will install with empty entries, to make room for the
# installed one. The loader takes an empty entry for the current folder. So a plugin is linked with
# its final run path at once, and that must name the libraries of its own project too.
cmake_policy(VERSION 3.22)

function(_slimelab_link_with_final_run_path target)
  get_target_property(is_final ${target} BUILD_WITH_INSTALL_RPATH)
  if(is_final)
    return()
  endif()
  set_target_properties(${target} PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH
    "$<TARGET_PROPERTY:${target},BUILD_RPATH>" "$<TARGET_PROPERTY:${target},LINK_DIRECTORIES>")

  get_property(waiting TARGET ${target} PROPERTY LINK_LIBRARIES)
  set(seen "")
  while(waiting)
    list(POP_FRONT waiting library)
    if(library IN_LIST seen)
      continue()
    endif()
    list(APPEND seen "${library}")
    if(TARGET "${library}")
      get_property(more TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(TRANSFORM more REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
      list(APPEND waiting ${more})
      get_target_property(type ${library} TYPE)
      if(type MATCHES "^(SHARED|UNKNOWN)_LIBRARY$")
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$<TARGET_FILE_DIR:${library}>")
      endif()
    elseif(library MATCHES "^(/.*)/[^/]*\\.so[.0-9]*$")
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${CMAKE_MATCH_1}")
    endif()
  endwhile()
endfunction()
