find_package(GTest REQUIRED)
include(GoogleTest)

add_library(textbook STATIC oracle/textbook_heft.cpp)
target_include_directories(textbook PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(textbook PUBLIC echelon::echelon)

add_executable(textbook-heft oracle/main.cpp)
target_link_libraries(textbook-heft PRIVATE textbook)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp support/*.cpp fuzz/*.cpp)
add_library(test_objects OBJECT ${test_sources})
target_link_libraries(test_objects PUBLIC textbook GTest::gmock_main fmt::fmt ZLIB::ZLIB
                                          PkgConfig::SimGrid nlohmann_json::nlohmann_json ${CSV_LIBRARY})
set_target_properties(test_objects PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
# Optimizing the tests' own code takes far longer than it saves.
target_compile_options(test_objects PRIVATE -O0)
target_compile_definitions(
  test_objects PRIVATE ECHELON_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                       ECHELON_PROGRAM="$<TARGET_FILE:echelon>"
                       ECHELON_THESIS_PROGRAM="$<TARGET_FILE:thesis>")

add_subdirectory(plugins)
add_subdirectory(release)

# The same tests, with the simulation core compiled anew under sanitizers. Its objects take the place
# of the libraries' own.
add_executable(sanitized_tests EXCLUDE_FROM_ALL)
foreach(module IN ITEMS kernel policy control cluster)
  echelon_add_folder(sanitized_tests ${PROJECT_SOURCE_DIR}/src/${module})
endforeach()
target_compile_options(sanitized_tests PRIVATE -O0 -g1 -fsanitize=address,undefined
                                               -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_link_options(sanitized_tests PRIVATE -fsanitize=address,undefined)
target_link_libraries(sanitized_tests PRIVATE test_objects)

add_executable(echelon_tests)
target_link_libraries(echelon_tests PRIVATE test_objects)
add_dependencies(echelon_tests echelon thesis)
gtest_discover_tests(echelon_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_TIMEOUT 60
                     PROPERTIES TIMEOUT 600)

add_subdirectory(install)
add_subdirectory(browser)
add_subdirectory(work_queue)
if(TARGET echelon_python)
  add_subdirectory(python)
endif()
