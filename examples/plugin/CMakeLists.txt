cmake_minimum_required(VERSION 3.22)
project(my_scheduler LANGUAGES CXX)

find_package(echelon REQUIRED)
add_library(my_scheduler MODULE my_scheduler.cpp)
set_target_properties(my_scheduler PROPERTIES PREFIX "")
target_link_libraries(my_scheduler PRIVATE echelon::plugin)

add_library(my_policies MODULE my_policies.cpp)
set_target_properties(my_policies PROPERTIES PREFIX "")
target_link_libraries(my_policies PRIVATE echelon::plugin)
