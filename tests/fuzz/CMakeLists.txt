# The fuzzer, which tools/fuzz builds with Clang and runs. It links the whole library, but only the
# modules that read input are instrumented, and only the readers of large files are optimised.
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(echelon_fuzz ${sources})
target_include_directories(echelon_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_options(echelon_fuzz PRIVATE ${sanitizers})
target_link_libraries(echelon_fuzz PRIVATE echelon::echelon fmt::fmt)

foreach(name IN ITEMS fuzz model io formats generate config study)
  target_compile_options(echelon_${name} PRIVATE -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
endforeach()
foreach(name IN ITEMS fuzz model io formats generate)
  target_compile_options(echelon_${name} PRIVATE -O1)
endforeach()
