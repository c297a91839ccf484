# Debian's python3-jsonschema serves the system's Python, which need not be the first on the PATH.
find_program(ECHELON_PYTHON python3 HINTS /usr/bin REQUIRED)

function(echelon_script_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "ECHELON=$<TARGET_FILE:echelon>;CMAKE=${CMAKE_COMMAND};CXX=${CMAKE_CXX_COMPILER}")
endfunction()

echelon_script_test(Build.ModuleRule ${ECHELON_PYTHON} -B module_rule_test.py)
echelon_script_test(Install.Completion ${ECHELON_PYTHON} -B completion_test.py)
echelon_script_test(Install.Schemas ${ECHELON_PYTHON} -B schemas_test.py)
if(ECHELON_INSTALL)
  echelon_script_test(Install.MovedPrefix ./moved-prefix ${PROJECT_BINARY_DIR})
  echelon_script_test(Install.DebianPackage ./debian-package ${PROJECT_BINARY_DIR})
  set_tests_properties(Install.DebianPackage PROPERTIES SKIP_RETURN_CODE 77)
  # Both write the build folder's list of installed files.
  set_tests_properties(Install.MovedPrefix Install.DebianPackage PROPERTIES RESOURCE_LOCK install_manifest)
endif()
