# `check` passes nothing that it did not see, and fails no legal program.
load helpers

# bats test_tags=real
@test "legal programs have no finding" {
    real pocl
    for scene in struct_named_image number_like_a_buffer null_buffer free_by_callback \
        pinned_for_good program_from_its_kernel event_in_its_callback; do
        oclmux check client $scene
        prints --stderr '0 findings'
    done
}

# PoCL 3.1 itself reads out of bounds here, which a sanitizer sees.
# bats test_tags=real,plain
@test "a clone with local memory has no finding" {
    real pocl
    oclmux check client clone_with_local_memory
    prints --stderr '0 findings'
}

# fails_for KIND MESSAGE ARGUMENT...: the check fails for that alone, and says so in its JSON.
fails_for() {
    exits 1 oclmux check --json -o found "${@:3}" >/dev/null 2>&1
    jq -r '.findings[] | select(.severity == "error") | .kind + ": " + .message' found
    prints "$1: $2"
}

@test "a run without a call does not pass" {
    mock a
    fails_for unchecked 'no OpenCL call was seen from true*' true
    jq .complete found
    prints false
}

@test "a recording that stopped does not pass" {
    mock a
    limited -f 100 fails_for unchecked '*recording stopped early (File too large)*' client begin long_source=200000 end
    jq .complete found
    prints false
    fails_for unchecked '*deleted*' sh -c 'client begin end; rm -r "$OCL_RECORD"'
}

@test "an injection or a suppression that names nothing real does not pass" {
    mock a
    fails_for bad-setting 'the injection clFrob:-5 is not valid*' --inject clFrob:-5 client begin end
    fails_for bad-setting 'the injection clFinish:CL_NOPE is not valid*' --inject clFinish:CL_NOPE client begin end
    fails_for unchecked 'the injection clFinish:-5:2 made no call fail' --inject clFinish:-5:2 client begin finish end
    put known 'leek mistakes.c'
    fails_for bad-setting 'the suppression "leek mistakes.c" names no kind of finding' --suppress known client begin end
    put known '*'
    fails_for unchecked 'no OpenCL call*' --suppress known true
}

@test "an unknown extension excuses only what it could have done, and says so" {
    released='*mem#3, still argument 1, is used after its last release*'
    for harmless in clGetICDLoaderInfoOCLICD clGetFrobInfoMOCK clCreateFrobEventMOCK; do
        mock a offers=$harmless
        fails_for use-after-release "$released" client look_up=$harmless released_argument
    done
    mock a offers=clCreateFrobBufferMOCK
    oclmux check client look_up=clCreateFrobBufferMOCK released_argument
    prints --stderr 'note[unchecked]: *' '    clCreateFrobBufferMOCK may make objects of type mem' \
        '*note[use-after-release]: *unless an unseen call of clCreateFrobBufferMOCK has replaced it' '*0 findings, 2 notes'
    fails_for use-after-release 'context#2 is used after its last release' \
        client look_up=clCreateFrobBufferMOCK use_after_release
}

# bats test_tags=plain,lines
@test "thousands of failing sites are each named" {
    mock a
    {
        echo 'int clFinish(void *);'
        seq 3000 | sed 's/.*/void f&(void) { clFinish(0); }/'
        echo "int main(void) { $(seq 3000 | sed 's/.*/f&();/') }"
    } >many.c
    cc -g many.c "$LIB" -o many
    exits 1 oclmux check -o found ./many
    grep -c ' | void f[0-9]*(void)' found
    grep -A1 'in f2999 at' found
    prints 3000 '  in f2999 at *many.c:3000' '   3000 | void f2999(void) { clFinish(0); }'
}

@test "an argument is whole, or marked as cut" {
    mock a
    oclmux trace --full -e clSetKernelArg -o t client long_argument=5000 long_argument=70000
    grep size=5000 t | grep -o 5a | wc -l
    grep -c 'cut after' t
    grep -o 'cut after [0-9]* bytes' t
    prints 5000 1 'cut after 65536 bytes'
}
