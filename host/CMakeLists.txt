# What it takes to load a plugin and check its hits. The scanners' tests need no more than this.
add_library(slimelab_core STATIC check/random_queries.cpp plugin/library.cpp query/reference.cpp)
target_include_directories(slimelab_core PUBLIC .)
target_compile_definitions(slimelab_core PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(slimelab_core PUBLIC slimelab::sdk Boost::headers fmt::fmt ${CMAKE_DL_LIBS})
target_compile_features(slimelab_core PUBLIC cxx_std_20)

# The rest of the host. It waits for plugins most of the time, so it is built for a quick compile:
# at -O2, and in batches that parse the heavy headers once.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set_source_files_properties(query/reference.cpp search/site_scorer.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
get_target_property(core_sources slimelab_core SOURCES)
list(REMOVE_ITEM sources ${core_sources} cli/main.cpp workers/mpi_module.cpp)
add_library(slimelab_host STATIC ${sources})
set_target_properties(slimelab_host PROPERTIES UNITY_BUILD ${SLIMELAB_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

target_compile_definitions(slimelab_host PUBLIC
  SLIMELAB_VERSION="${PROJECT_VERSION}"
  SLIMELAB_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
target_link_libraries(slimelab_host PUBLIC
  slimelab_core Boost::program_options ${UNISTRING_LIBRARY} nlohmann_json::nlohmann_json PkgConfig::xxhash
  PkgConfig::yaml SQLiteCpp Threads::Threads)
embed_text(slimelab_host report/report.mustache)
foreach(file CMakeLists.txt README.md cpu.cpp cuda.cu race.yaml)
  embed_text(slimelab_host ${PROJECT_SOURCE_DIR}/sdk/starter/${file})
endforeach()

add_executable(slimelab cli/main.cpp)
target_link_libraries(slimelab PRIVATE slimelab_host)
add_dependencies(slimelab plugins)
install(TARGETS slimelab DESTINATION bin)

if(MPI_C_FOUND)
  add_library(slimelab-mpi MODULE workers/mpi_module.cpp)
  target_include_directories(slimelab-mpi PRIVATE .)
  target_compile_features(slimelab-mpi PRIVATE cxx_std_20)
  target_compile_definitions(slimelab-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(slimelab-mpi PRIVATE MPI::MPI_C)
  set_target_properties(slimelab-mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  add_dependencies(slimelab slimelab-mpi)
  install(TARGETS slimelab-mpi DESTINATION lib)
endif()
