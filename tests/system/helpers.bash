# shellcheck shell=bash
# What every system test stands on. A file begins with `load helpers`.
#
# A test is plain shell, one command a line, and fails at the first command that fails, anywhere in
# a pipeline too. All that its commands print must be claimed by `prints`:
#
#     @test "a missing recording is named" {
#         mock a
#         client platforms | wc -l
#         prints 1
#         exits 1 oclmux show nowhere
#         prints --stderr 'oclmux: nowhere: No such file*'
#     }
#
# The shell overlooks three kinds of failure. Write `exits 1 grep ...` for `! grep ...`, two lines
# for `a && b`, and `x=$(a)` on a line of its own before x is used as an argument. In a pipeline,
# write `sed -n 1p` for `head -n 1` and `grep >/dev/null` for `grep -q`, or the writer may be killed.
#
# A line `# bats test_tags=real,plain` above a test says what it needs: `real` drivers, `mpi`, `pyopencl`, libdw
# for source `lines`, to be `root`, a `native` run without an emulator, or a `plain` build for this
# machine without a sanitizer.
#
# Each test starts in a fresh folder, which is also $HOME, and has drivers only from its folder v.
# $TREE is the installed tree, $LIB its library, $BUILT the folder of the test programs and $SOURCE
# that of the tests. oclmux and the test programs are on $PATH.

# A file that needs more defines its own `setup`, and calls begin_test first.
setup() {
    begin_test
}

begin_test() {
    set -o pipefail
    shopt -s inherit_errexit
    ulimit -c 0
    export SOURCE=${BATS_TEST_DIRNAME%/*}
    export BUILT=${BUILT:-${SOURCE%/*}/_build/tests}
    TREE=$(realpath "$BUILT/tree")
    export TREE LIB=$TREE/lib/libOpenCL.so.1 PATH=$TREE/bin:$BUILT:$PATH:/sbin

    # Some tests become another user.
    umask 022
    chmod a+x "$BATS_RUN_TMPDIR" "$BATS_RUN_TMPDIR/test" "$BATS_TEST_TMPDIR"
    export HOME=$BATS_TEST_TMPDIR/home
    mkdir -p "$HOME/v"
    cd "$HOME" || return
    unset "${!OCL_@}" "${!OPENCL_@}" "${!SLURM_@}" "${!OMPI_@}" "${!XDG_@}"
    unpacked_libraries=${LD_LIBRARY_PATH-}
    unset CONDA_PREFIX LD_LIBRARY_PATH LD_PRELOAD
    export XDG_RUNTIME_DIR=$HOME OCL_ICD_VENDORS=$HOME/v OCLMUX_PCI=$HOME/pci LC_ALL=C
    export POCL_CACHE_DIR=${SCRATCH:-$BATS_RUN_TMPDIR}/pocl

    exec >>"$BATS_TEST_TMPDIR/stdout" 2>>"$BATS_TEST_TMPDIR/stderr" </dev/null
    trap 'complain "timed out"; exit 1' USR2
    # Not a job of this shell, or `wait` would wait for it.
    (watch_the_clock &) 3>&-
}

teardown() {
    end_processes
    local stream
    for stream in stdout stderr; do
        [[ ! -s $BATS_TEST_TMPDIR/$stream ]] ||
            complain "--- unclaimed $stream" "$(head -c 4000 "$BATS_TEST_TMPDIR/$stream")"
    done
    if [[ -e $BATS_TEST_TMPDIR/complaints ]]; then
        cat "$BATS_TEST_TMPDIR/complaints"
        return 1
    fi
}

# complain LINE...: the test has failed, and these lines say why.
complain() {
    printf '%s\n' "$@" >>"$BATS_TEST_TMPDIR/complaints"
}

# Bats's own time limit is a job of the test, and ends only the test's children.
watch_the_clock() {
    sleep "${TEST_SECONDS:-120}"
    kill -USR2 $$
    end_processes
}

# The test's processes, orphans too, are those that work in its folder.
end_processes() {
    local self=$BASHPID link pid
    for link in $(cd / && exec find /proc -maxdepth 2 -name cwd -lname "$BATS_TEST_TMPDIR/home*"); do
        pid=${link//[^0-9]/}
        ((pid == $$ || pid == self)) || kill -KILL "$pid" || true
    done
} 2>/dev/null

# prints [LINE...] [--stderr LINE...]: since the last `prints`, stdout and stderr got just these
# lines. * stands for any text, even many lines, and a last line that is only * also for no more.
# A single - takes the lines from a here-document, less the indentation of its first line.
prints() {
    local -A expected=([stdout]="" [stderr]="")
    local lines=("$@") stream=stdout line got good=true
    if [[ $* == - ]]; then
        mapfile -t lines
        lines=("${lines[@]#"${lines[0]%%[! ]*}"}")
    fi
    for line in "${lines[@]}"; do
        if [[ $line == --stderr ]]; then stream=stderr; else expected[$stream]+=$line$'\n'; fi
    done
    for stream in stdout stderr; do
        # `read` succeeds only if it stops at a NUL.
        if IFS= read -rd '' got <"$BATS_TEST_TMPDIR/$stream" || ! matches "${expected[$stream]}" "$got"; then
            complain "--- $stream: < expected, > got" \
                "$(diff -a <(echo -n "${expected[$stream]}") "$BATS_TEST_TMPDIR/$stream" | head -c 4000)"
            good=false
        fi
        : >"$BATS_TEST_TMPDIR/$stream"
    done
    $good
}

# matches PATTERN TEXT
matches() {
    local glob=$1 special
    for special in \\ '[' '?' '('; do glob=${glob//"$special"/"\\$special"}; done
    [[ $'\n'$glob != *$'\n*\n' ]] || glob=${glob%$'\n'}
    # shellcheck disable=SC2053
    [[ $2 == $glob ]]
}

# exits STATUS[,STATUS...] COMMAND...: it ends with that status, which is 128 + N for signal N.
exits() {
    local got=0
    # The shell's own remark on a killed command is not the command's output.
    { "${@:2}" 2>&9 9>&- || got=$?; } 9>&2 2>/dev/null
    if [[ ,$1, != *,$got,* ]]; then
        complain "status $got, expected $1, from: ${*:2}"
        return 1
    fi
}

# until_true COMMAND...
until_true() {
    until "$@" 2>/dev/null; do sleep 0.02; done
}

# at_once COUNT COMMAND...: so many copies run side by side, and each succeeds.
at_once() {
    local pids=() pid
    while ((${#pids[@]} < $1)); do
        "${@:2}" &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
}

# limited OPTION VALUE COMMAND...: under that ulimit, which the test itself may not bear.
limited() (
    ulimit "$1" "$2" && "${@:3}"
)

# names FOLDER: what is in it, one a line.
names() {
    ls -A "$@"
}

# Without root, ./setup unpacks jq and its libraries, whose folder other programs must not search.
jq() {
    LD_LIBRARY_PATH=$unpacked_libraries command jq "$@"
}

version() {
    grep -oP 'define OCLMUX_VERSION "\K[^"]+' "$TREE/include/oclmux.h"
}

# put FILE FORMAT [ARGUMENT...]: printf into a file.
put() {
    mkdir -p "$(dirname "$1")"
    # shellcheck disable=SC2059
    printf "${@:2}" >"$1"
}

# driver FILE WORD...: a mock driver; mock/mock.h lists the words.
driver() {
    put "$1.conf" '%s\n' "${*:2}"
    cp --remove-destination "$BUILT/mock.so" "$1"
}

# mock NAME WORD...: one that is registered in v.
mock() {
    driver "$PWD/lib$1.so" "name=$1" "${@:2}"
    echo "$PWD/lib$1.so" >"v/$1.icd"
}

# real NAME...: registers the system's drivers in v.
real() {
    local name
    for name; do
        if [[ $name == oclgrind ]]; then
            echo liboclgrind-rt-icd.so >v/oclgrind.icd
        else
            cp "/etc/OpenCL/vendors/$name.icd" v
        fi
    done
}

# concurrent NAME...: lets those drivers start at once.
concurrent() {
    put .config/oclmux/concurrent.ini '[driver %s]\nconcurrent = yes\n' "$@"
}

# The file of the system's own libOpenCL.so.1.
system_loader() {
    realpath "$(ldconfig -p | awk '/libOpenCL.so.1 / && !seen++ { print $NF }')"
}

# timeless [FILE]: a trace without its durations, and with P for each address.
timeless() {
    sed -E 's/ <[0-9.]+ [mun]?s>$//; s/0x[0-9a-f]{5,}/P/g' "$@"
}

as_nobody() {
    setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# own_tree [FOLDER]: a copy that any user can reach, and ./client, which uses it.
own_tree() {
    cp -a "$TREE" "${1:-tree}"
    cp "$BUILT/client" client
    patchelf --set-rpath "$PWD/${1:-tree}/lib" client
    chmod -R a+rX .
}

# verdicts STATUS [ARGUMENT...]: "NAME VERDICT" for each driver, from a doctor that exits so.
verdicts() {
    exits "$1" oclmux doctor --json "${@:2}" | jq -r '.drivers[] | .name + " " + .verdict'
}
