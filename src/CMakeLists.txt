# One library per module. USES names the other modules whose headers it may include; the build
# fails if it includes any other.
function(echelon_module name)
  cmake_parse_arguments(ARG "" "" "USES;LINKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  add_library(echelon_${name} STATIC ${sources})
  target_include_directories(echelon_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include
                                                    ${CMAKE_CURRENT_SOURCE_DIR})
  list(JOIN ARG_USES "," uses)
  add_custom_command(
    OUTPUT ${name}.includes-checked
    COMMAND ${CMAKE_COMMAND} -DMODULE=${name} -DUSES=${uses} -P check_includes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${CMAKE_CURRENT_BINARY_DIR}/${name}.includes-checked
    DEPENDS ${sources} check_includes.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Checking the includes of ${name}"
    VERBATIM)
  target_sources(echelon_${name} PRIVATE ${name}.includes-checked)
  list(TRANSFORM ARG_USES PREPEND echelon_)
  target_link_libraries(echelon_${name} PUBLIC ${ARG_USES} PRIVATE fmt::fmt ${ARG_LINKS})
endfunction()

echelon_module(model LINKS Boost::headers)
echelon_module(stats LINKS Boost::headers PkgConfig::NLopt)
echelon_module(io USES model LINKS pugixml::pugixml ${CCTZ_LIBRARY} ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_link_libraries(echelon_io PRIVATE PkgConfig::Yaml)
echelon_module(workload USES model stats io)
echelon_module(fitting USES model stats io workload)
echelon_module(policy USES model stats)
echelon_module(info USES model stats LINKS Boost::headers)
echelon_module(control USES model policy info)
echelon_module(sim USES model stats io control LINKS PkgConfig::SimGrid pugixml::pugixml)
echelon_module(analysis USES model stats io)
echelon_module(ldap USES model io LINKS PkgConfig::Ldap)
echelon_module(experiment USES model stats io workload fitting policy info control sim analysis ldap
               LINKS nlohmann_json::nlohmann_json spdlog::spdlog ${CMAKE_DL_LIBS})

echelon_module(study USES model stats io workload sim analysis experiment
               LINKS Boost::headers nlohmann_json::nlohmann_json PkgConfig::Nettle)

target_compile_definitions(echelon_experiment PRIVATE ECHELON_VERSION="${PROJECT_VERSION}")
add_library(echelon::echelon ALIAS echelon_experiment)
