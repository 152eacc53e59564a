# What it takes to load a plugin and check its hits.
add_library(slimelab_core STATIC check/random_queries.cpp loader/library.cpp query/reference.cpp)
target_include_directories(slimelab_core PUBLIC .)
target_compile_definitions(slimelab_core PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(slimelab_core PUBLIC slimelab::sdk Boost::headers fmt::fmt ${CMAKE_DL_LIBS})
target_compile_features(slimelab_core PUBLIC cxx_std_20)
