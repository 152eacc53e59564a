cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for gdb")
project(ring CXX)

find_package(slimelab REQUIRED)
slimelab_add_plugin(ring DEVICE cpu SOURCES ring.cpp LIBRARIES slimelab::bitmap)
