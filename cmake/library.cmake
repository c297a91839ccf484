# libechelon.so is made of the objects that the program links statically. So nothing compiles twice,
# and an outside program needs none of our dependencies' development files.
add_library(echelon_shared SHARED)
get_property(modules GLOBAL PROPERTY ECHELON_MODULES)
foreach(module IN LISTS modules)
  set_target_properties(echelon_${module} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Without this, position-independent code may not inline our own functions.
  target_compile_options(echelon_${module} PRIVATE -fno-semantic-interposition)
  target_sources(echelon_shared PRIVATE $<TARGET_OBJECTS:echelon_${module}>)
  target_link_libraries(echelon_shared PRIVATE echelon_${module})
endforeach()

target_compile_features(echelon_shared INTERFACE cxx_std_20)
target_link_options(echelon_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map
                    LINKER:-Bsymbolic-functions,--no-undefined,--as-needed)
# Public structs gain members, so each minor release has a binary interface of its own.
set_target_properties(
  echelon_shared PROPERTIES OUTPUT_NAME echelon
                            VERSION ${PROJECT_VERSION}
                            SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                            LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
