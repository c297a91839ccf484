# Debian's own Python, which is the one that has Debian's Selenium.
find_program(ECHELON_BROWSER_PYTHON python3 HINTS /usr/bin REQUIRED
             DOC "A Python with Selenium, for the tests of reports")

foreach(suite IN ITEMS options outputs reports firefox)
  add_test(NAME Reports.${suite} COMMAND ${ECHELON_BROWSER_PYTHON} -B -m unittest -v ${suite}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Reports.${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT
                                                   ECHELON_PROGRAM=$<TARGET_FILE:echelon>)
endforeach()
