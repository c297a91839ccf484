# Each *_test.py here is a test, and runs in the root of the checkout.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM module)
  string(REGEX REPLACE "_test$" "" name ${module})
  add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m unittest ${module}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(
    Python.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${CMAKE_CURRENT_SOURCE_DIR};ECHELON=$<TARGET_FILE:echelon>")
endforeach()
