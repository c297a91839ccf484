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

# Adds the sources below `folder` to `target`. In a unity build, each folder is one unit.
function(echelon_add_folder target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# One library per module. USES names the other modules whose headers it may include; the build
# fails if it includes any other.
function(echelon_module name)
  cmake_parse_arguments(ARG "" "" "USES;LINKS" ${ARGN})
  add_library(echelon_${name} STATIC)
  echelon_add_folder(echelon_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  target_include_directories(echelon_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                    ${CMAKE_CURRENT_SOURCE_DIR})
  echelon_check_includes(echelon_${name} ${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${ARG_USES})
  set_property(GLOBAL APPEND PROPERTY ECHELON_MODULES ${name})
  list(TRANSFORM ARG_USES PREPEND echelon_)
  target_link_libraries(echelon_${name} PUBLIC ${ARG_USES} PRIVATE fmt::fmt ${ARG_LINKS})
endfunction()

echelon_module(model)
target_link_libraries(echelon_model PUBLIC Boost::headers)
echelon_module(stats LINKS Boost::headers PkgConfig::NLopt)
echelon_module(io USES model LINKS pugixml::pugixml ${CCTZ_LIBRARY} ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_link_libraries(echelon_io PRIVATE ${CSV_LIBRARY} PkgConfig::Icu PkgConfig::Yaml Threads::Threads)
echelon_module(formats USES model stats io LINKS PkgConfig::Ldap)
echelon_module(generate USES model stats io formats)
echelon_module(fitting USES model stats io formats generate)
echelon_module(kernel USES model)
echelon_module(policy USES model stats LINKS Boost::headers)

echelon_module(control USES model kernel policy LINKS Boost::headers)
target_link_libraries(echelon_control PUBLIC tsl::robin_map)
echelon_module(network USES model io formats LINKS PkgConfig::SimGrid tsl::robin_map)
echelon_module(cluster USES model io kernel policy control network)
echelon_module(config USES model io formats generate policy control network cluster LINKS ${CMAKE_DL_LIBS})
echelon_module(observe USES model stats io control network config LINKS PkgConfig::Nettle ZLIB::ZLIB)
echelon_module(run USES model stats io formats generate kernel policy control network cluster config observe
               LINKS spdlog::spdlog)
echelon_module(study USES model stats io formats generate fitting control network cluster config observe run
               LINKS Boost::headers nlohmann_json::nlohmann_json PkgConfig::Nettle)

# A study spends its time in the runs that it starts. Its own code takes half as long to compile so.
target_compile_options(echelon_study PRIVATE $<$<CONFIG:Release>:-O1>)

include(observe/report/assets.cmake)

target_compile_definitions(echelon_study PRIVATE ECHELON_VERSION="${PROJECT_VERSION}")
add_library(echelon::echelon ALIAS echelon_study)

# A plugin needs the headers and links nothing.
add_library(echelon_plugin_interface INTERFACE)
target_include_directories(echelon_plugin_interface INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(echelon_plugin_interface INTERFACE cxx_std_20)
add_library(echelon::plugin ALIAS echelon_plugin_interface)
