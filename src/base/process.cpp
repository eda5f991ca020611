#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <sstream>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/settings.h"

namespace asctwin {
namespace {

std::vector<char*> ArgvOf(const Arguments& command) {
  std::vector<char*> argv;
  for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  return argv;
}

}  // namespace

std::optional<fs::path> FindProgram(const std::string& name) {
  const auto runs = [](const fs::path& path) { return access(path.c_str(), X_OK) == 0 && !fs::is_directory(path); };
  if (name.find('/') != std::string::npos) return runs(name) ? std::optional<fs::path>(name) : std::nullopt;
  std::istringstream folders(Environment("PATH").value_or("/usr/bin:/bin"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (runs(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

int RunProcess(const Arguments& command, std::string* output) {
  const std::vector<char*> argv = ArgvOf(command);
  // Not a pipe, which a child that another thread forks could hold open for ever.
  const int printed = output != nullptr ? memfd_create("output", MFD_CLOEXEC) : -1;
  if (output != nullptr && printed < 0) throw Error("cannot start {}: {}", command[0], std::strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (output != nullptr) posix_spawn_file_actions_adddup2(&actions, printed, stream);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error == 0) TEMP_FAILURE_RETRY(waitpid(child, &status, 0));

  if (output != nullptr) {
    *output = ReadFile(fmt::format("/proc/self/fd/{}", printed));
    close(printed);
  }
  if (error != 0) throw Error("cannot start {}: {}", command[0], std::strerror(error));
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void ReplaceProcess(const Arguments& command) {
  execv(command[0].c_str(), ArgvOf(command).data());
  fmt::print(stderr, "asctwin: error: cannot start {}: {}\n", command[0], std::strerror(errno));
  _exit(2);
}

void ForEachInParallel(size_t count, const std::function<void(size_t)>& job) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) {
      try {
        job(i);
      } catch (...) {
        failures[i] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<size_t>(count, std::thread::hardware_concurrency()))
      helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

std::string QuoteForShell(const std::string& text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace asctwin
