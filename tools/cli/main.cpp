#include <algorithm>
#include <filesystem>

#include "cli/program.hpp"

int main(int argc, char** argv) {
  std::error_code unknown;
  return echelon::cli::run_program({std::filesystem::read_symlink("/proc/self/exe", unknown)},
                                   {argv + std::min(argc, 1), argv + argc});
}
