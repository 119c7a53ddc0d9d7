/** Each asks the installed cli-switch, so it never goes stale, and completes file names when that has no word. */
export const SCRIPTS: Record<string, string> = {
  bash: `# Tab completion of cli-switch, for bash.
_cli_switch() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$word")
  done < <(cli-switch completion words -- "\${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null)
}
complete -o default -F _cli_switch cli-switch
`,
  zsh: `# Tab completion of cli-switch, for zsh.
_cli_switch() {
  local -a found
  local -a before=("\${(@)words[2,CURRENT-1]}")
  compset -P '--*=' && before+=("\${IPREFIX%=}")
  found=(\${(f)"$(cli-switch completion words -- "\${before[@]}" "$PREFIX" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _cli_switch cli-switch
`,
  fish: `# Tab completion of cli-switch, for fish.
function __cli_switch_words
    set -l before (commandline -opc)
    set -l current (commandline -ct)
    set -g __cli_switch_found (cli-switch completion words -- $before[2..-1] "$current" 2>/dev/null)
    set -q __cli_switch_found[1]
end
complete -c cli-switch -n __cli_switch_words -f -a '$__cli_switch_found'
`,
};
