# `cpack` in the build folder makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/layout.cmake)
set(CPACK_PACKAGE_CONTACT "The Echelon maintainers" CACHE STRING "The package's maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "discrete-event simulator of hierarchical scheduling")
set(CPACK_PACKAGE_DESCRIPTION
    "Echelon compares flat and hierarchical scheduling of workflows and batch
jobs on SimGrid platforms, and finds the capacity that meets a goal.
This package holds the program, the C++ library, examples and the manual.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Time zones are read as files, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/triggers ${made}/shlibs)
get_target_property(soversion echelon_shared SOVERSION)
file(CONFIGURE OUTPUT ${made}/shlibs CONTENT "libechelon ${soversion} echelon (= ${PROJECT_VERSION})\n")
include(CPack)
