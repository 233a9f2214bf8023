# check: the guards inside the program, which see every launch.
# bats file_tags=real
load helpers

setup() {
    begin_test
    real pocl
}

# errors WORD...: those of a run of these scenes, with their details.
errors() {
    exits 1 oclmux check --json -o found.json -- client "$@"
    jq -r '.findings[] | select(.severity == "error") | "\(.kind): \(.message)", .detail' found.json | sed '/^$/d'
}

# Each of the two ways of guarding, the CPU's and the GPU's.
WAYS=(1 gpu)

# unchanged SCENE: it prints the same under check, and the guards raise nothing.
unchanged() {
    client "$1" >plain
    exits 0,1 oclmux check --json -o found.json -- client "$1" | diff plain -
    jq -r '.findings[].kind' found.json | exits 1 grep -vE 'held-at-exit|leak|call-failed'
}

@test "one overrun in a thousand launches that look alike is named" {
    local way memory
    for way in "${WAYS[@]}"; do
        for memory in waiting filled; do
            OCLMUX_GUARDS=$way errors launches=300 culprit=200 rare=$memory
            prints 'out-of-bounds: rare:200 writes past the end of argument 0 (out)' \
                'it writes between bytes 4096 and 4099 of 4096, which are [1024] to [1024] as int'
        done
    done
    errors rare=in_turn
    prints 'out-of-bounds: rare:700 writes past the end of argument 0 (out)' '*'
}

@test "so is one before the start, in a sub-buffer, in SVM, and before _exit" {
    local way
    for way in "${WAYS[@]}"; do
        export OCLMUX_GUARDS=$way
        errors launches=99 culprit=70 stray=-3 rare
        errors launches=99 culprit=70 rare=part
        errors launches=99 culprit=70 rare=svm
        errors launches=99 culprit=70 rare=_exit
        prints 'out-of-bounds: rare:70 writes before the start of argument 0 (out)' '*[-3] to [-3] as int' \
            'out-of-bounds: rare:70 writes past the end*' '*bytes 8192 and 8195 of 8192, which are [1024] to [1024] as int' \
            'out-of-bounds: rare:70 writes past the end*' '*' 'unless the host did so, through a pointer to the same memory' \
            'out-of-bounds: rare:70 writes past the end*' '*'
    done
}

@test "where looks are put off, the blame is wider, holds the culprit, and says how to narrow it" {
    local way first last
    for way in "${WAYS[@]}"; do
        export OCLMUX_GUARDS=$way
        errors rare=held
        prints 'out-of-bounds: one of rare:1-1000 writes past the end of argument 0 (out)' '*' \
            '`oclmux check --capture=rare:1-1000` runs each of these again by itself'
        errors launches=99 culprit=70 rare=out_of_order
        prints 'out-of-bounds: rare:70 or a launch near it writes past the end*'
        errors launches=60000 culprit=55555 rare >said
        IFS=- read -r first last < <(grep -m 1 -oP 'rare:\K[-0-9]+' said)
        ((first <= 55555 && 55555 <= ${last:-$first}))
    done
}

# bats test_tags=plain
@test "the one launch in a thousand that faults is named" {
    errors stray=0x100000000000 rare=waiting
    jq -r '.findings[0].aftermath' found.json
    prints 'kernel-fault: rare:700 faults, most likely far outside its memory' \
        'all earlier launches on its queue had ended' 'client * was killed by SIGSEGV inside cl*'
}

@test "queries and errors are those of memory without guards" {
    local way
    for way in "${WAYS[@]}"; do
        OCLMUX_GUARDS=$way unchanged memory_queries
        OCLMUX_GUARDS=$way unchanged past_the_end
    done
}

@test "every transfer finds the same bytes" {
    unchanged every_transfer
}

@test "memory ends when it would, also in threads and by a command" {
    local way scene
    for way in "${WAYS[@]}"; do
        for scene in destructors svm_lifetimes short_lives; do OCLMUX_GUARDS=$way unchanged $scene; done
    done
}

@test "a destructor may come when its handle is another buffer's" {
    local way
    cp "$BUILT/layer.so" late.so
    for way in "${WAYS[@]}"; do OCLMUX_GUARDS=$way OPENCL_LAYERS=$PWD/late.so unchanged reused_handles; done
}

@test "the summary says what had no guards" {
    oclmux check -o said -- client images changed_inputs
    grep guarded said
    prints 'not guarded: images; CL_MEM_USE_HOST_PTR buffers'
}
