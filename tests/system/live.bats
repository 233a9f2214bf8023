# `trace` and `check`, which stay beside the program as it runs.
load helpers

# signalled VERB HOW [SCENE]: prints how often the program gets the SIGTERM that HOW sends.
signalled() {
    rm -f out
    setsid oclmux "$1" -o log client begin end "${@:3}" count_signals >out &
    until_true grep -q waiting out
    "$2" $!
    wait $!
    tail -n 1 out
}

to_command() {
    kill "$1"
}

to_group() {
    kill -- "-$1"
}

as_timeout_does() {
    kill -- "$1" "-$1"
}

as_slurm_does() {
    pgrep -s "$1" | xargs kill
}

by_our_name() {
    pkill -s "$1" -f oclmux
}

# bats test_tags=native
@test "a signal reaches the program once" {
    mock a
    for how in to_command to_group as_timeout_does as_slurm_does by_our_name; do
        signalled trace $how
        prints 1
    done
    signalled check to_group
    signalled check to_group own_group
    prints 1 1
}

# stopped_for_a_while TARGET: with the program in a call, as TARGET makes of the command's number.
stopped_for_a_while() {
    rm -f asked go
    setsid oclmux check --probe never --hang 2 client begin finish end &
    until_true test -e asked
    target=$("$1" $!)
    kill -STOP -- "$target"
    sleep 2.5
    kill -CONT -- "$target"
    sleep 0.2
    touch go
    wait $!
}

its_group() {
    echo "-$1"
}

its_program() {
    pgrep -s "$1" -x client
}

# bats test_tags=native
@test "a stopped program is no hang" {
    mock a clFinish=await
    stopped_for_a_while its_group
    stopped_for_a_while its_program
    prints 0 0 --stderr '0 findings' '0 findings'
}

# bats test_tags=root,plain,native
@test "a hang in another PID namespace ends that program, and no namesake" {
    mock a clFinish=hang
    cat >script <<'END'
        sleep 60 &
        bystander=$!
        # In there too, the shell is number 1 and the program number 2.
        oclmux check --probe never --hang 1 unshare --pid --fork sh -c 'client begin finish; :'
        sleep 0.2
        echo "$bystander $(ps -o state= $bystander)"
        ps -o state= -C client | grep -vc Z
END
    exits 1 unshare --pid --fork --mount-proc sh script
    prints '2 S' 0 --stderr '*error[hang]: clFinish has not returned*'
}

# bats test_tags=root,plain,native
@test "a program that ends in another PID namespace has ended" {
    mock a
    oclmux check unshare --pid --fork client begin end
    prints --stderr '0 findings'
}

@test "a limit on the size of files does not stop a check" {
    mock a
    for kibibytes in 20000 300 64; do
        exits 1 limited -f $kibibytes oclmux check client begin arguments=1500000 end double_release
        prints --stderr 'error[double-release]*1 finding*'
    done
}

# bats test_tags=root,plain
@test "a full folder does not stop a check" {
    mock a
    mkdir small
    cat >script <<'END'
        mount -t tmpfs -o size=$1 none small
        XDG_RUNTIME_DIR= TMPDIR=$PWD/small oclmux check client begin arguments=1500000 end double_release
END
    exits 1 unshare -m sh script 16k
    prints --stderr 'error[double-release]*1 finding*'
    # It fills up once the program runs.
    cat >script <<'END'
        mount -t tmpfs -o size=300m none small
        XDG_RUNTIME_DIR=$PWD/small oclmux check sh -c '
            fallocate -l $((300 * 1024 - 200))k small/filler
            client begin arguments=1500000 end double_release'
END
    exits 1 unshare -m sh script
    prints --stderr 'error[double-release]*1 finding*'
}

@test "--record keeps what was traced or checked" {
    mock a
    oclmux trace --record r -e clFinish client begin arguments=100000 finish end
    prints 0 --stderr 'clFinish(queue#1) = CL_SUCCESS*'
    exits 1 oclmux check --record r client double_release
    prints --stderr 'error[double-release]*1 finding*'
    OCL_RECORD=r oclmux check client begin end
    prints --stderr '0 findings'
    oclmux show --run 1 -e clSetKernelArg r | wc -l
    oclmux report --run 2 r | grep -c 'error.double-release'
    names r | wc -l
    prints 100003 1 3
}

@test "a recording that is deleted while it is written is mentioned" {
    mock a
    for later in arguments=100000 end; do
        rm -f go out
        oclmux record -o r client begin await=go $later >out &
        until_true grep -q waiting out
        rm -r r
        touch go
        wait $!
        prints --stderr 'oclmux: recording to */r stopped: its file was deleted while it was being written; the program goes on'
    done
}

# bats test_tags=plain
@test "a file system without shared mappings is named" {
    cause='its file system cannot map a file for writing; record to a local folder, and copy that afterwards'
    mock a
    cat >nomap.c <<'END'
        #include <dlfcn.h>
        #include <errno.h>
        #include <linux/mman.h>
        void *mmap64(void *at, long size, int access, int flags, int fd, long offset) {
            __typeof__(&mmap64) next = dlsym(RTLD_NEXT, "mmap64");
            return fd >= 0 && flags & MAP_SHARED ? errno = ENODEV, (void *)-1 : next(at, size, access, flags, fd, offset);
        }
        void *mmap() __attribute__((alias("mmap64")));
END
    cc -D_GNU_SOURCE -shared -fPIC nomap.c -o nomap.so
    LD_PRELOAD=./nomap.so OCL_RECORD=r client platforms
    prints a --stderr "oclmux: recording to */r stopped: $cause; the program goes on"
    exits 1 env LD_PRELOAD=./nomap.so oclmux record -o s true
    prints --stderr "oclmux: cannot record to s: $cause"
}
