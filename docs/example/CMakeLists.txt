cmake_minimum_required(VERSION 3.22)
project(nearest CXX)

find_package(slimelab REQUIRED)
add_executable(nearest nearest.cpp)
target_link_libraries(nearest PRIVATE slimelab::lab)
