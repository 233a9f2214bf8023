# Device times change nothing for the program, and their totals are true.
load helpers

# unchanged SCENE...: it prints the same when it is timed.
unchanged() {
    client "$@" >bare
    rm -rf r
    oclmux record -o r --device-time client "$@" | diff bare -
}

# bats test_tags=real
@test "timing keeps no buffer, kernel or program from going" {
    export RUSTICL_ENABLE=llvmpipe
    real pocl
    unchanged await_destructor cancel_then_buffers rebuild
    rm v/*
    real rusticl
    unchanged rebuild
    cat bare
    prints 'rebuild 0'
}

# bats test_tags=real
@test "timing follows clSetCommandQueueProperty" {
    export RUSTICL_ENABLE=llvmpipe
    for driver in pocl rusticl oclgrind; do
        rm -f v/*
        real $driver
        unchanged switch_profiling
    done
    sed -n 1p bare
    prints 'set 0 from 99 to 0, times 0'
}

@test "timing follows a driver that obeys clSetCommandQueueProperty" {
    mock a
    unchanged switch_profiling
    cat bare
    oclmux report --json r | jq '.devices[0].timed'
    prints 'set 0 from 0 to 2, times 0' 'set 0 from 2 to 0, times 0' 'set 0 from 0 to 2, times 0' 3
}

# bats test_tags=real
@test "launches that are awaited by callback are timed" {
    real pocl
    unchanged awaited_by_callbacks=200
    oclmux report --json r | jq -c '.kernels[0] | [.launches, .device.count, .device.estimated]'
    prints '[201,201,false]'
}

@test "only a random sample is scaled up" {
    mock a
    oclmux record -o r --device-time client begin launch=2 finish launch=500 quick_exit=0
    oclmux report --json r | jq -c '.kernels[0] | [.launches, .device.count, .device.total_ns, .device.estimated]'
    oclmux report r | grep "B  scale"
    prints 0 '[502,2,20000,false]' '   20.0 us * scale, 1024* (without 500 that were not timed)'
}

@test "a copy of shared memory has the direction of its pointers" {
    mock a
    oclmux record -o r client copy_shared_memory
    oclmux report --json r | jq -r '.transfers[] | "\(.bytes) \(.direction)"'
    prints '100 host to device' '20 device to host' '3 device to device'
}
