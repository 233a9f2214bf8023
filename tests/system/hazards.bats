# check: mistakes in the order of commands, which no call reports.
# bats file_tags=real
load helpers

setup() {
    begin_test
    real pocl
}

# found STATUS SCENE [FLAG]: the findings, but for objects that were left at exit.
found() {
    exits "$1" oclmux check --json -o - "${@:3}" -- client "$2" |
        jq -r '.findings[] | select(.kind != "held-at-exit") | "\(.severity) \(.kind): \(.message)"'
}

# bats test_tags=lines
@test "a launch that is not ordered after a write is named with both lines and the missing event" {
    exits 1 oclmux check -- client write_then_launch=flush
    prints --stderr \
        'error[unordered]: scale:1 gets mem#1 as argument 1, and nothing orders it after clEnqueueWriteBuffer' \
        '  in do_write_then_launch at *hazards.c:*' \
        '    clEnqueueWriteBuffer writes bytes 0 to 4095 of mem#1 on queue#2, enqueued by write_part at *hazards.c:*' \
        "  fix: ask clEnqueueWriteBuffer for its event and put that in this call's wait list, or call clFinish on queue#2 first; clFlush does not wait" \
        '*'
}

@test "each way to order two commands counts" {
    local way
    for way in event finish wait poll callback blocking barrier third gate; do
        found 0 write_then_launch=$way
    done
    prints
}

@test "by the calls alone, it is a note where a kernel may keep to other bytes, or only read" {
    found 0 write_then_launch=half --calls-only
    found 0 launch_then_read=output --calls-only
    prints 'note unordered: scale:1 gets mem#1 as argument 1, *' \
        'note unordered: clEnqueueReadBuffer reads bytes 0 to 4095 of mem#2, and nothing orders it after scale:1'
    found 0 launch_then_read=input --calls-only
    found 1 launch_then_read=write_only --calls-only
    prints 'error unordered: clEnqueueReadBuffer reads bytes 0 to 4095 of mem#3, *'
}

@test "a second run tells whether a kernel uses the bytes" {
    local scene
    for scene in write_then_launch=half launch_then_read=output two_launches={reads,writes,overwrites}; do
        found 1 "$scene" | cut -d: -f1
        prints 'error unordered'
    done
    exits 1 oclmux check -- client two_launches=overwrites
    prints --stderr '*    a second run shows that half_of:1 writes bytes that add:1 uses' '*'
    found 0 two_launches=apart
    prints 'note unordered: half_of:1 gets mem#3 as argument 0, and nothing orders it after add:1'
}

@test "SVM is judged like a buffer" {
    local way
    for way in filled unmapped fine; do found 0 launch_on_svm=$way; done
    for way in unwritten mapped unordered; do found 1 launch_on_svm=$way; done
    prints 'error unwritten: add:1 reads argument 1 (from) before anything has written it*' \
        'error mapped: add:1 gets the shared memory at 0x* as argument 1 while it is mapped for writing' \
        'error unordered: add:1 gets the shared memory at 0x* as argument 1, and nothing orders it after clEnqueueSVMMemFill'
}

@test "in an out-of-order queue a barrier orders and a marker does not, also through a sub-buffer" {
    found 0 write_then_copy=barrier
    found 0 write_then_copy=apart
    found 1 write_then_copy=marker
    prints 'error unordered: clEnqueueCopyBuffer reads bytes 8 to 23 of mem#4, and nothing orders it after clEnqueueWriteBuffer'
}

@test "a kernel must not get bytes that are mapped for writing" {
    found 0 launch_while_mapped=unmapped
    found 0 launch_while_mapped=apart
    found 0 launch_while_mapped=reading
    found 1 launch_while_mapped=writing
    prints 'error mapped: scale:1 gets mem#4 as argument 1 while it is mapped for writing'
}

@test "a non-blocking read must be waited for, if only through a later command" {
    found 0 read_without_blocking=callback
    found 0 read_without_blocking=relayed
    found 1 read_without_blocking=never
    prints 'error never-awaited: a non-blocking clEnqueueReadBuffer on queue#2 was never waited for'
}

@test "the source of a write must stay until the program has waited for it" {
    local way
    for way in blocking poll callback read_before read_after; do
        found 0 change_source=$way
    done
    found 0 change_rectangle=beside
    prints
    found 1 change_rectangle=inside
    prints 'error host-memory: the source of a non-blocking write *'
    found 1 change_source=changed
    prints 'error host-memory: the source of a non-blocking write was changed or freed before the program had waited for it'
}

# bats test_tags=plain
@test "a source that has been unmapped is found without a crash" {
    found 1 change_source=freed
    prints 'error host-memory: the source of a non-blocking write was changed or freed *'
}

@test "a buffer's host memory may change only by a map, a write or a kernel" {
    local way
    for way in mapped written kernel; do
        found 0 change_host_pointer=$way
    done
    for way in directly both; do
        found 1 change_host_pointer=$way
        prints 'error host-memory: the host has changed the memory of mem#3, a CL_MEM_USE_HOST_PTR buffer, without mapping it'
    done
}

@test "report finds the same in a recording, but not in one with calls left out" {
    oclmux record -o whole -- client write_then_launch=flush
    oclmux record -o part -e transfer,kernel -- client write_then_launch=finish
    oclmux report --json whole | jq -r '.findings[0].kind'
    oclmux report --json part | jq '[.findings[] | select(.kind == "unordered")] | length'
    prints unordered 0
}

@test "programs that order their commands well raise nothing" {
    local scene
    for scene in held_launches out_of_order launching_threads=4 launch_in_callback changed_inputs images; do
        exits 0,1 oclmux check --json -o - -- client $scene |
            jq -r '.findings[].kind | select(. != "held-at-exit" and . != "leak")'
    done
    prints
}
