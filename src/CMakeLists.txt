# Makes the build of `target` fail if its `folder` includes a module that is not among the further
# arguments. These must be declared already, so that no cycle can form.
function(echelon_check_includes target name folder)
  get_property(modules GLOBAL PROPERTY ECHELON_MODULES)
  foreach(used IN LISTS ARGN)
    if(NOT used IN_LIST modules)
      message(FATAL_ERROR "The module ${name} uses ${used}, which must be declared before it")
    endif()
  endforeach()
  list(JOIN ARGN "," uses)
  set(script ${PROJECT_SOURCE_DIR}/src/check_includes.cmake)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/* ${PROJECT_SOURCE_DIR}/src/*.hpp
       ${PROJECT_SOURCE_DIR}/include/*)
  add_custom_command(
    OUTPUT ${name}.includes-checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFOLDER=${folder} -DUSES=${uses} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.includes-checked
    DEPENDS ${files} ${script}
    COMMENT "Checking the includes of ${name}"
    VERBATIM)
  # As a source of the target, the check would hold its compiler back until the modules below are built.
  add_custom_target(${target}_includes DEPENDS ${name}.includes-checked)
  add_dependencies(${target} ${target}_includes)
endfunction()

# One library per module. USES names the other modules whose headers it may include; the build
# fails if it includes any other.
function(echelon_module name)
  cmake_parse_arguments(ARG "" "" "USES;LINKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  add_library(echelon_${name} STATIC ${sources})
  target_include_directories(echelon_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                    ${CMAKE_CURRENT_SOURCE_DIR})
  echelon_check_includes(echelon_${name} ${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${ARG_USES})
  set_property(GLOBAL APPEND PROPERTY ECHELON_MODULES ${name})
  list(TRANSFORM ARG_USES PREPEND echelon_)
  target_link_libraries(echelon_${name} PUBLIC ${ARG_USES} PRIVATE fmt::fmt ${ARG_LINKS})
endfunction()

echelon_module(model LINKS Boost::headers)
echelon_module(stats LINKS Boost::headers PkgConfig::NLopt)
echelon_module(io USES model LINKS pugixml::pugixml ${CCTZ_LIBRARY} ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_link_libraries(echelon_io PRIVATE Boost::headers PkgConfig::Yaml)
echelon_module(workload USES model stats io)
echelon_module(fitting USES model stats io workload)
echelon_module(policy USES model stats)
echelon_module(info USES model stats LINKS Boost::headers)
echelon_module(control USES model policy info)
echelon_module(sim USES model stats io control LINKS PkgConfig::SimGrid)
echelon_module(analysis USES model stats io)
echelon_module(ldap USES model io LINKS PkgConfig::Ldap)
echelon_module(report USES model io LINKS PkgConfig::Nettle ZLIB::ZLIB)
echelon_module(experiment USES model stats io workload fitting policy info control sim analysis ldap
               report
               LINKS nlohmann_json::nlohmann_json spdlog::spdlog ${CMAKE_DL_LIBS})

echelon_module(study USES model stats io workload sim analysis experiment
               LINKS Boost::headers nlohmann_json::nlohmann_json PkgConfig::Nettle)

include(report/assets.cmake)

target_compile_definitions(echelon_experiment PRIVATE ECHELON_VERSION="${PROJECT_VERSION}")
add_library(echelon::echelon ALIAS echelon_experiment)

# A plugin needs the headers and links nothing.
add_library(echelon_plugin_interface INTERFACE)
target_include_directories(echelon_plugin_interface INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(echelon_plugin_interface INTERFACE cxx_std_20)
add_library(echelon::plugin ALIAS echelon_plugin_interface)
