# Writes OUTPUT, a C++ file that holds the page's sources, the chart library D3 and its LICENCE.
cmake_minimum_required(VERSION 3.22)

function(append_constant name)
  set(text "")
  foreach(path IN LISTS ARGN)
    file(READ "${path}" part)
    # Any of these would end the C++ string or the page's element early.
    string(TOLOWER "${part}" lower)
    if(lower MATCHES "\\)asset\"|\r" OR (NOT path MATCHES "html$" AND lower MATCHES "</script|</style|<!--"))
      message(FATAL_ERROR "${path} cannot be embedded: it holds '${CMAKE_MATCH_0}'")
    endif()
    string(APPEND text "${part}")
  endforeach()
  file(APPEND "${OUTPUT}" "const std::string_view ${name} = R\"asset(${text})asset\"sv;\n")
endfunction()

# The scripts share one scope, and main.js alone runs anything when it is loaded.
file(GLOB scripts "${CMAKE_CURRENT_LIST_DIR}/page/*.js")
list(REMOVE_ITEM scripts "${CMAKE_CURRENT_LIST_DIR}/page/main.js")

file(WRITE "${OUTPUT}" "#include \"observe/report/assets.hpp\"\nnamespace echelon {\nusing namespace std::literals;\n")
append_constant(kPageTemplate "${CMAKE_CURRENT_LIST_DIR}/page/page.html")
append_constant(kPageStyle "${CMAKE_CURRENT_LIST_DIR}/page/page.css"
                "${CMAKE_CURRENT_LIST_DIR}/page/options_page.css")
append_constant(kPageScript ${scripts} "${CMAKE_CURRENT_LIST_DIR}/page/main.js")
append_constant(kChartLibrary "${D3}")
append_constant(kChartLibraryLicence "${LICENCE}")
file(APPEND "${OUTPUT}" "}\n")
