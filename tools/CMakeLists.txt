# The Python package links the commands too.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/(main|allocation|python_handover)\\.cpp$")
add_library(echelon_commands STATIC ${command_sources})
target_include_directories(echelon_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(echelon_commands PUBLIC echelon::echelon PRIVATE CLI11::CLI11 fmt::fmt spdlog::spdlog)
target_compile_options(echelon_commands PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(echelon_commands PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_executable(echelon cli/main.cpp cli/allocation.cpp cli/python_handover.cpp)
target_link_libraries(echelon PRIVATE echelon_commands)
# A run makes many small allocations. The library leaves the choice of allocator to its host.
find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
target_link_libraries(echelon PRIVATE ${MIMALLOC_LIBRARY})
set_target_properties(echelon PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

get_property(modules GLOBAL PROPERTY ECHELON_MODULES)
echelon_check_includes(echelon cli ${CMAKE_CURRENT_SOURCE_DIR}/cli ${modules})
