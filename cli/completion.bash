# shellcheck shell=bash
# Completion for splitscan and splitscan-bench. The words come from the programs' own help.

_splitscan_entries() { "$@" --help 2>/dev/null | sed -nE 's/^  ([a-z][a-z0-9-]*)  +[^ ].*/\1/p'; }

_splitscan() {
    local program=$1 current=$2 previous=$3 words
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        words="$(_splitscan_entries "$program") --help --version"
    elif [[ $current == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
    else
        case $previous in
        --backend) words=$("${program%-bench}" backends 2>/dev/null | awk '$2 == "yes" { print $1 }') ;;
        --dataset | gen) words=$(_splitscan_entries "$program" gen) ;;
        --codec) words=$(ARGP_HELP_FMT=rmargin=999 "${program%-bench}" count --help 2>/dev/null | sed -n 's/,//g; s/.*--codec.*One of: //p') ;;
        --cache) words="warm cold" ;;
        --interface) words="batch record job" ;;
        --minimise) words="wall cpu" ;;
        *) return ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _splitscan splitscan splitscan-bench
