#include <algorithm>
#include <filesystem>

#include "cli/program.hpp"
#include "cli/python_handover.hpp"

int main(int argc, char** argv) {
  std::error_code unknown;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  return echelon::cli::names_python_plugin(words)
             ? echelon::cli::hand_over_to_python(program, words)
             : echelon::cli::run_program({program}, words);
}
