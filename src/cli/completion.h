// Shell completion, written from the parser so that it never lacks an option.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace asctwin {

// For "bash" or "zsh".
std::string CompletionScript(const CLI::App& app, const std::string& shell);

}  // namespace asctwin
