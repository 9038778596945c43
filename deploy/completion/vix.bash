# shellcheck shell=bash
# Bash completion for Vix's programs, which themselves say what may come next.

_vix() {
  local words=() word reply paths
  # Bash makes three words of --flag=value.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || words+=("")

  mapfile -t reply < <("${1/#\~\//$HOME/}" --complete "${words[@]}" 2>/dev/null)
  paths=${reply[0]-}
  reply=("${reply[@]:1}")
  COMPREPLY=("${reply[@]%%$'\t'*}")
  if [[ $paths == folders ]]; then
    compopt -o dirnames
  elif [[ $paths == files && ${#COMPREPLY[@]} == 0 ]]; then
    compopt -o default
  elif [[ $paths == files ]]; then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${words[-1]}")
  fi
}

complete -F _vix vixclient vixserver vixworker vixsample
