cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES CXX)
# A program that asks for the first release must find every later one.
find_package(echelon 0.1 REQUIRED)

get_target_property(links echelon::echelon INTERFACE_LINK_LIBRARIES)
if(links)
  message(FATAL_ERROR "An outside program would need the development files of ${links}")
endif()

add_executable(outside outside.cpp)
target_link_libraries(outside PRIVATE echelon::echelon)

# All public headers compile with what a plugin gets.
get_target_property(include echelon::plugin INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE "${include}" "${include}/echelon/*.hpp")
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
file(WRITE ${PROJECT_BINARY_DIR}/headers.cpp ${headers} "static_assert(__cplusplus >= 202002L);\n")
add_library(headers MODULE ${PROJECT_BINARY_DIR}/headers.cpp)
target_link_libraries(headers PRIVATE echelon::plugin)
target_link_options(headers PRIVATE LINKER:--no-as-needed)
