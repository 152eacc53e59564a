# Both devices plan with the same code, which is compiled once.
add_library(solver-planning OBJECT cost.cpp layout.cpp)
target_include_directories(solver-planning PRIVATE ..)
target_link_libraries(solver-planning PRIVATE slimelab::sdk)
target_compile_features(solver-planning PRIVATE cxx_std_20)
set_target_properties(solver-planning PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

builtin_plugin(solver cpu SOURCES cpu.cpp scan.cpp LIBRARIES solver-planning slimelab::highway)
builtin_plugin(solver cuda SOURCES cuda.cu LIBRARIES solver-planning)
