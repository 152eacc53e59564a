# The host waits for plugins most of the time, so it is built for a quick compile: each layer as one
# unit that parses the heavy headers once, and at -O1 unless it is on the path of every hit.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_UNITY_BUILD ${SLIMELAB_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_library(slimelab_ground INTERFACE)
target_include_directories(slimelab_ground INTERFACE . include)
target_link_libraries(slimelab_ground INTERFACE slimelab::sdk fmt::fmt)
target_compile_features(slimelab_ground INTERFACE cxx_std_20)
target_compile_definitions(slimelab_ground INTERFACE SLIMELAB_VERSION="${PROJECT_VERSION}")
# Biomes and odds are the same on every CPU only if each product is rounded before it is added.
target_compile_options(slimelab_ground INTERFACE -ffp-contract=off)
target_link_options(slimelab_ground INTERFACE LINKER:--as-needed)

# Builds a folder as the library slimelab_FOLDER, on top of the layers before it.
include(layers.cmake)
set(below slimelab_ground)
function(add_layer folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_(main|module)\\.cpp$")
  add_library(slimelab_${folder} STATIC ${sources})
  target_link_libraries(slimelab_${folder} PUBLIC ${below})
  if(folder IN_LIST hot_layers)
    target_compile_options(slimelab_${folder} PRIVATE $<$<CONFIG:Release>:-O2>)
  endif()
  set(below slimelab_${folder} PARENT_SCOPE)
endfunction()

foreach(layer ${lower_house} ${upper_house})
  add_layer(${layer})
endforeach()
target_link_libraries(slimelab_base PRIVATE PkgConfig::xxhash ${UNISTRING_LIBRARY})
target_link_libraries(slimelab_game PRIVATE PkgConfig::md PkgConfig::minizip ZLIB::ZLIB slimelab::highway)
target_link_libraries(slimelab_answer PRIVATE PkgConfig::xxhash)
target_link_libraries(slimelab_search PRIVATE slimelab::highway)
target_link_libraries(slimelab_plugin PRIVATE cereal::cereal)
target_link_libraries(slimelab_reference PRIVATE slimelab::highway)
target_link_libraries(slimelab_schedule PRIVATE Boost::headers)
target_link_libraries(slimelab_experiment PRIVATE PkgConfig::yaml ${UNISTRING_LIBRARY})
target_link_libraries(slimelab_present PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(slimelab_os PRIVATE PkgConfig::vqsort Threads::Threads ${CMAKE_DL_LIBS} rt)
target_link_libraries(slimelab_workers PRIVATE Boost::headers)
target_link_libraries(slimelab_benchmark PRIVATE Boost::headers)
target_link_libraries(slimelab_record PRIVATE nlohmann_json::nlohmann_json SQLiteCpp ZLIB::ZLIB)
target_link_libraries(slimelab_report PRIVATE nlohmann_json::nlohmann_json)

# The inner loops of the host.
set_source_files_properties(game/biomes.cpp game/perlin.cpp reference/bedrock_rule.cpp
  reference/reference.cpp reference/score_map.cpp query/chunk_odds.cpp query/farm_goal.cpp query/floors.cpp
  query/likely_site.cpp query/mask.cpp query/score_odds.cpp search/block_weights.cpp search/ground.cpp
  search/site_scorer.cpp search/spawn_scorer.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
set_source_files_properties(schedule/hit_intake.cpp present/row_writer.cpp record/csv_files.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

target_compile_definitions(slimelab_workers PRIVATE BOOST_DLL_USE_STD_FS)
target_compile_definitions(slimelab_record PRIVATE
  SLIMELAB_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
foreach(part report table chart ranking)
  embed_text(slimelab_report report/${part}.mustache)
endforeach()

# What every front needs at run time.
add_executable(slimelab-worker workers/worker_main.cpp)
target_link_libraries(slimelab-worker PRIVATE slimelab_workers)
install(TARGETS slimelab-worker DESTINATION bin)
add_custom_target(runtime)
add_dependencies(runtime slimelab-worker plugins)

if(MPI_C_FOUND)
  add_library(slimelab-mpi MODULE workers/mpi_module.cpp)
  target_include_directories(slimelab-mpi PRIVATE .)
  target_compile_features(slimelab-mpi PRIVATE cxx_std_20)
  target_compile_definitions(slimelab-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_link_libraries(slimelab-mpi PRIVATE MPI::MPI_C)
  add_dependencies(runtime slimelab-mpi)
  install(TARGETS slimelab-mpi DESTINATION lib)
endif()

# The library, which exports what include/ declares.
add_library(slimelab_lab SHARED $<TARGET_OBJECTS:slimelab_api>)
add_library(slimelab::lab ALIAS slimelab_lab)
set_target_properties(slimelab_lab PROPERTIES OUTPUT_NAME slimelab)
target_include_directories(slimelab_lab INTERFACE include)
target_compile_features(slimelab_lab INTERFACE cxx_std_20)
target_link_libraries(slimelab_lab PRIVATE slimelab_report)
target_link_options(slimelab_lab PRIVATE LINKER:-z,defs
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
add_dependencies(slimelab_lab runtime)
install(TARGETS slimelab_lab DESTINATION lib)
publish_headers(include/slimelab)

# The command line links the layers themselves, so that it starts with one library fewer to load.
add_layer(cli)
target_link_libraries(slimelab_cli PRIVATE Boost::program_options nlohmann_json::nlohmann_json)
foreach(file CMakeLists.txt README.md README-python.md cpu.c cpu.cpp climb.cpp
             climb.py cuda.cu race.yaml race-best-effort.yaml scanner.py scan.wgsl webgpu.cpp)
  embed_text(slimelab_cli ${PROJECT_SOURCE_DIR}/sdk/starter/${file})
endforeach()
add_executable(slimelab cli/slimelab_main.cpp)
target_link_libraries(slimelab PRIVATE slimelab_cli)
add_dependencies(slimelab runtime)
install(TARGETS slimelab DESTINATION bin)

add_custom_target(fronts)
add_dependencies(fronts slimelab slimelab_lab)
if(SLIMELAB_PYTHON)
  add_subdirectory(python)
endif()
