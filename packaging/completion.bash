# Bash completion for antidiag. Commands, options and values come from the program itself.

# Prints the words that an option of a command takes, if they are a fixed list: the program names
# them when it is given another.
_antidiag_values() {
    case $3 in
    --alphabet | --composition | --decimal | --device | -f | --format | --free-ends | \
        --identity-of | --mask | --matrix | --mode | --preset | --show | --strand | --wildcards)
        "$1" "$2" "$3" '????????' 2>&1 | sed -n 's/,//g; s/.*; choose from //p'
        ;;
    esac
}

_antidiag() {
    local program=$1 word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words
    # Bash splits --mode=global into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help 2>/dev/null |
            sed -n '/^Examples/q; s/^  \([a-z][a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p')
    else
        words=$(_antidiag_values "$program" "${COMP_WORDS[1]}" "$option")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _antidiag antidiag
