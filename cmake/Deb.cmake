# For CPack, which package.sh gives the version and the files.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME slimelab)
set(CPACK_PACKAGE_CONTACT "The slimelab developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds slime chunks in Minecraft worlds")
set(CPACK_PACKAGE_DESCRIPTION "It finds farm sites, patterns and seeds exactly, on the CPU or a GPU.")
set(CPACK_PACKAGE_FILE_NAME slimelab)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-numpy, cmake, g++, libhwy-dev, mesa-vulkan-drivers")

# It needs these as new as the system that it was built on has them.
foreach(library libc6 libstdc++6)
  execute_process(COMMAND dpkg-query -W -f "\${source:Upstream-Version}\n" ${library}
    OUTPUT_VARIABLE version)
  string(REGEX MATCH "^[0-9.]+" version "${version}")
  list(APPEND needs "${library} (>= ${version})")
endforeach()
list(JOIN needs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
