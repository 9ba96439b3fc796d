// Runs the commands as a user does, in a temporary folder and with no GPU.
#pragma once

#include <sys/wait.h>

#include "test/support/support.h"

namespace carl::test {

struct Shell : Folder {
  /// `line` starts with the name of a command. Returns its exit code.
  int run(const std::string& line) {
    const std::string command = "cd '" + (*this / "").string() + "' && CUDA_VISIBLE_DEVICES= " + environment +
                                " '" CARL_BIN_DIR "'/" + line + " >out.txt 2>err.txt";
    const int status =
        std::system(command.c_str());  // NOLINT(bugprone-command-processor): a shell is the user's way in
    out = read_file(*this / "out.txt");
    err = read_file(*this / "err.txt");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  std::string environment;  ///< NAME=VALUE...
  std::string out;
  std::string err;
};

}  // namespace carl::test
