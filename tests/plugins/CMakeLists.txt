# The tests name these by the folder that they are built in.
foreach(source IN ITEMS ${PROJECT_SOURCE_DIR}/examples/plugin/my_scheduler.cpp
                        ${PROJECT_SOURCE_DIR}/examples/plugin/my_policies.cpp unruly.cpp)
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${name} PRIVATE -O0)
  add_dependencies(test_objects ${name})
endforeach()
target_compile_definitions(test_objects PRIVATE ECHELON_PLUGIN_DIR="${CMAKE_CURRENT_BINARY_DIR}")
