#include "cli/completion.h"

#include <fmt/ranges.h>

#include "base/process.h"
#include "chip/chip.h"

namespace asctwin {
namespace {

// zsh runs bash's completions through its own system, which a plain .zshrc has not started.
constexpr std::string_view kZshPreamble = R"sh((($+functions[compdef])) || { autoload -U compinit && compinit -i; }
autoload -U +X bashcompinit && bashcompinit
)sh";

// Empty unless it takes one of a few words.
std::string ChoicesOf(const CLI::Option& option) {
  std::string choices = option.get_type_name();
  if (option.check_name("--soc")) {
    for (choices.clear(); const Chip* chip : LargestChips()) choices += fmt::format("{} ", chip->name);
    return choices;
  }
  if (choices.find('|') == std::string::npos) return "";
  std::ranges::replace(choices, '|', ' ');
  return choices;
}

}  // namespace

std::string CompletionScript(const CLI::App& app, const std::string& shell) {
  Arguments commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    const std::string& name = commands.emplace_back(command->get_name());
    Arguments flags;
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_group().empty()) continue;
      for (const std::string& flag : option->get_lnames()) flags.push_back("--" + flag);
      if (const std::string choices = ChoicesOf(*option); !choices.empty()) {
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", name, option->get_positional() ? name : flags.back(),
                             choices);
      }
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", name, fmt::join(flags, " "));
  }
  return fmt::format(R"sh({}_asctwin() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD-1]}} $word" in
{}  esac
  ((COMP_CWORD == 1)) && words='{} --help --version'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _asctwin asctwin
)sh",
                     shell == "zsh" ? kZshPreamble : "", cases, fmt::join(commands, " "));
}

}  // namespace asctwin
