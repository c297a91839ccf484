# The package `echelon`, in python/ of the build folder.

# Debian's packages serve the system's Python, which need not be the first on the PATH.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin DOC "The Python that the package is built for")
option(ECHELON_NEEDS_PYTHON "Fail if the Python package cannot be built" OFF)
if(ECHELON_TESTS OR ECHELON_NEEDS_PYTHON)
  set(needed REQUIRED)
endif()
find_package(Python 3.11 COMPONENTS Interpreter Development.Module ${needed})
if(Python_FOUND)
  find_package(pybind11 2.10 CONFIG QUIET ${needed})
endif()
if(NOT pybind11_FOUND)
  message(WARNING "The Python package is left out. It needs Python 3.11 or later, its headers, and pybind11.")
  return()
endif()

# The program hands a plugin in Python over to this interpreter.
target_compile_definitions(echelon PRIVATE ECHELON_PYTHON="${Python_EXECUTABLE}")

set(package ${CMAKE_CURRENT_BINARY_DIR}/echelon)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
Python_add_library(echelon_python MODULE WITH_SOABI ${sources})
target_include_directories(echelon_python PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(echelon_python PRIVATE echelon_commands pybind11::headers fmt::fmt)
# Our copies of other libraries' templates must not meet those of another extension.
target_link_options(echelon_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(echelon_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                CXX_VISIBILITY_PRESET hidden)

# The Python files are links, so that an edit needs no build.
file(GLOB_RECURSE links ${package}/*)
foreach(link IN LISTS links)
  if(IS_SYMLINK ${link} AND NOT EXISTS ${link})
    file(REMOVE ${link})
  endif()
endforeach()
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/echelon
     echelon/*.py echelon/*.pyi echelon/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/echelon/${file} ${package}/${file} SYMBOLIC COPY_ON_ERROR)
endforeach()
