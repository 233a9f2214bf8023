# The command, as a newcomer mistypes it.
load helpers

@test "a mistyped verb or flag gets a suggestion" {
    exits 2 oclmux chekc -- true
    exits 2 oclmux record --devce-time -o r true
    exits 2 oclmux report -json r
    exits 2 oclmux report --races r
    exits 2 oclmux check --json=yes true
    exits 2 oclmux frobnicate
    prints --stderr 'oclmux: chekc is no verb; did you mean check? (see `oclmux help`)' \
        'oclmux: record has no flag --devce-time; did you mean --device-time? (see `oclmux help record`)' \
        'oclmux: report has no flag -json; did you mean --json? *' \
        'oclmux: report has no flag --races; it is for check *' 'oclmux: --json takes no value *' \
        'oclmux: frobnicate is no verb (see `oclmux help`)'
}

@test "what is missing, or too much, is named" {
    exits 2 oclmux record r -- true
    exits 2 oclmux check --json
    exits 2 oclmux show a b
    prints --stderr 'oclmux: record needs -o DIR: *' 'oclmux: the command to run is missing; *' 'oclmux: b is one word too many; *'
}

@test "a verb's help lists only what applies to it" {
    oclmux help list >text
    oclmux list --help | diff text -
    grep -q -e --drivers text
    exits 1 grep -e --capture -e --fill text
    oclmux help show | exits 1 grep -e --drivers
    oclmux help record | grep -e '^  -o'
    prints '  -o, --output DIR *the folder to record to*'
}

# bats test_tags=plain
@test "a value may follow a flag that needs none, where it can be no program" {
    mock a
    oclmux record --device-time 16 -o r client begin
    oclmux report --json r | jq .timed_one_in
    oclmux run --capture blur -- printenv OCL_CAPTURE
    oclmux run --device-time printenv OCL_DEVICE_TIME
    prints 16 blur 1
}

# bats test_tags=plain
@test "record says when it recorded nothing, also in a folder that was used before" {
    mock a
    oclmux record -o r client begin
    sleep 0.05
    exits 3 oclmux record -o r sh -c 'exit 3'
    prints --stderr 'oclmux: nothing was recorded in r, as no OpenCL call was seen from sh: *'
}

@test "every -o expands the rank, the host and the process" {
    mock a
    export SLURM_PROCID=7
    oclmux record -o 'r-%r' client begin
    oclmux trace -o 'out/%h/%r%%' client begin
    oclmux export -o 'x-%p.json' r-7
    [[ -s out/$(hostname)/7% && -s $(echo x-[0-9]*.json) ]]
}

@test "the installed README's links lead somewhere" {
    cd "$TREE/share/doc/oclmux"
    grep -oP '\]\(\K[^)#]+' README.md | sort -u | xargs ls >/dev/null
    cd docs
    grep -ohP '\]\(\K[^)#]+' ./*.md | sort -u | xargs ls >/dev/null
}
