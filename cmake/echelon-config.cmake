# Gives echelon::echelon, the library, and echelon::plugin, the headers alone.
include("${CMAKE_CURRENT_LIST_DIR}/echelon-targets.cmake")
