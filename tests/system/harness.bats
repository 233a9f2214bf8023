# The harness notices what it claims to.
load helpers

# judge LINE...: runs a test of these lines, and prints Bats's verdict and the complaints.
judge() {
    mkdir -p system
    printf '%s\n' "load $SOURCE/system/helpers" '@test inner {' "$@" '}' >system/inner.bats
    { "$BATS_ROOT/bin/bats" --tap system/inner.bats 3>&- || true; } | sed -E '/^(1\.\.|# +[(`]|#  +in )/d; s/^# ?//'
}

@test "a command that fails in the middle of a test, a pipeline or a substitution fails it" {
    for line in false 'false | cat' 'x=$(false; true)'; do
        judge "$line" true
        prints 'not ok 1 inner'
    done
}

@test "another status fails a test, even inside a substitution" {
    judge ': "$(exits 2 false)"'
    prints 'not ok 1 inner' 'status 1, expected 2, from: false'
}

@test "output that is unclaimed or differs fails a test" {
    judge 'echo stray >&2'
    prints 'not ok 1 inner' '--- unclaimed stderr' stray
    judge 'echo a' 'echo b' 'prints a'
    prints 'not ok 1 inner' '--- stdout: < expected, > got' 1a2 '> b'
}

@test "only a star is special in expected text" {
    matches $'[a]?\\b+(c)@(d)!(e)*\n*\n' $'[a]?\\b+(c)@(d)!(e)\nf\n'
    matches $'a\n*\n' $'a\n'
    exits 1 matches '[a]' a
    exits 1 matches '?' a
    exits 1 matches '*(a)' a
    echo '  two'
    echo three >&2
    prints - <<'END'
        *two
        --stderr
        three
END
}

@test "a test that hangs fails, and no process outlives a test" {
    TEST_SECONDS=0.2 judge 'sleep 1000'
    prints 'not ok 1 inner' '*timed out' '*'
    mkfifo alive
    cat alive &
    judge "exec 7>$PWD/alive" '(sleep 1000 &)'
    prints 'ok 1 inner'
    wait $!
}

@test "a filter or a name that matches no test fails" {
    FILTER=matches-nothing TESTS_ONLY='' exits 1 "$SOURCE/run" "$BUILT" harness
    prints 'tests/run: no test ran' '0 passed, 0 failed, 0 skipped'
    FILTER='' TESTS_ONLY=nothing exits 1 "$SOURCE/run" "$BUILT" harness
    prints 'tests/run: no test ran' '0 passed, 0 failed, * skipped'
    exits 1 "$SOURCE/run" "$BUILT" nothing
    prints --stderr 'tests/run: there is no file of tests called nothing'
}

@test "every tag is one that a run can lack" {
    grep -hoP '^# bats \w+_tags=\K.*' "$SOURCE"/system/*.bats | tr -s ', ' '\n' | sort -u |
        exits 1 grep -vxE 'real|mpi|pyopencl|lines|root|native|plain'
}
