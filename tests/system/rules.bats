# Every rule of rules.def explains a wrong call.
load helpers

# explains SCENE...: prints each error's message, and notes it with its fix in the file `said`.
explains() {
    exits 1 oclmux check --json -o found client "$@" 2>/dev/null
    jq -c '.findings[] | select(.severity == "error") | [.message, .fix]' found >>said
    jq -r '.findings[] | select(.severity == "error") | .message' found
}

on_pocl() {
    real pocl
    explains no_accelerator
    prints 'the platform has no device of type CL_DEVICE_TYPE_ACCELERATOR; the devices here are: *'
    explains for_rules rules_of_contexts
    prints - <<'END'
        an array is given, but its length is 0
        there is neither an array nor a place for the count
        the list of devices is empty
        user_data is given without a callback
        the properties [CL_CONTEXT_PLATFORM=NULL] name no platform of this process
        the driver refuses the properties [CL_CONTEXT_PLATFORM=platform#1, CL_CONTEXT_PLATFORM=platform#1]
        the list of properties starts with the flags 2, not with a name
END
    explains for_rules rules_of_memory
    prints - <<'END'
        the buffer's size is 0
        9223372036854775807 bytes is beyond the largest allocation on *, * bytes
        4611686018427387903 bytes is beyond the largest allocation on *, * bytes
        a host pointer is given, but the flags CL_MEM_READ_ONLY do not say what to do with it
        the flags CL_MEM_COPY_HOST_PTR need a host pointer, but it is NULL
        the flags CL_MEM_USE_HOST_PTR|CL_MEM_COPY_HOST_PTR exclude each other
        the flags CL_MEM_WRITE_ONLY|CL_MEM_READ_ONLY exclude each other
        the flags CL_MEM_HOST_READ_ONLY|CL_MEM_HOST_NO_ACCESS exclude each other
        4096 bytes at offset 2048 go past the end of mem#1, which has 4096
        the region's size is 0
        offset 4 is not aligned to the * bits that * needs
        1000000 x 8 is beyond the largest image, * x *
        8 x 2000000 is beyond the largest image, * x *
END
    explains for_rules rules_of_transfers
    prints - <<'END'
        4096 bytes at offset 16 go past the end of mem#1, which has 4096
        4096 bytes at offset 8 go past the end of the source mem#1, which has 4096
        4096 bytes at offset 4 go past the end of the target mem#2, which has 4096
        the 64 bytes at offsets 0 and 32 of mem#1 overlap
        the host pointer is NULL
        the value to fill with is NULL
        the origin or the region is NULL
        the list of memory objects is NULL, but its length is 2
        the size is 0
        the pattern has 12 bytes
        the offset or the size 60 is not a multiple of the pattern's 8 bytes
        the region [8, 4, 0] is 0 in dimension 2
        the region [64, 65, 1] at [0, 0, 0] goes past the end of mem#1, which has 4096 bytes
        the region [8, 5, 1] at [0, 0, 0] goes past mem#3, which is 8 x 4
        mem#4 was created with flags that forbid the host to read it
        mem#4 was created with flags that forbid the host to write it
        the image mem#5 was created with flags that forbid the host to read it
        the image mem#5 was created with flags that forbid the host to write it
        0x* is not a mapping of mem#1
END
    explains for_rules rules_of_programs
    prints - <<'END'
        there is no source
        the driver refuses this binary
        the driver refuses the options "--frobnicate"
        the count of devices is 1, but the list is NULL
        program#4 was never built
        program#2 has no kernel "c"; its kernels are: a, b
        program#2 has more kernels than the array's 1
        the kernel's name is NULL
        kernel scale has 3 arguments, so there is no argument 3
        argument 0 (out) of kernel scale is a float*, which takes a cl_mem of 8 bytes, not 4096
        argument 2 (factor) of kernel scale is a float of 4 bytes, not 8
        argument 0 (l) of kernel a is given 0 bytes
        argument 0 (l) of kernel a is __local, so it takes no value
        argument 2 (factor) of kernel scale is a float, but the value is NULL
        argument 1 (in) of kernel scale takes a cl_mem, and the value is none
END
    explains for_rules rules_of_launches
    prints - <<'END'
        argument 0 (out) of kernel scale was never set
        the number of dimensions is 0
        kernel fixed requires the local size [32, 1, 1], not [64]
        a work-group of 1048576 work-items is beyond the limit of *, 4096
        global size 100 is not a multiple of local size 64 in dimension 1
END
    explains for_rules rules_of_events
    prints - <<'END'
        the wait list is NULL, but its length is 1
        an event to wait for is NULL
        the list of events is empty
        event#1 is a user event, which has no times
        the queue of event#2 was created without profiling
        the command of event#3 has not completed
        a command that this call waits for has failed
        CL_DEVICE_MAX_MEM_ALLOC_SIZE needs 8 bytes, but there is room for 4
END
    rm v/pocl.icd
}

on_mocks() {
    explains rule_of_no_platform
    prints 'there is no OpenCL platform'
    mock a clEnqueueNDRangeKernel=-63
    explains for_rules rule_of_no_work
    prints 'the global size [0] is empty'
    mock a clEnqueueNDRangeKernel=-54
    explains for_rules rules_of_limits
    prints - <<'END'
        local size 128 in dimension 2 is beyond the limit of a-0, 64
        the local size [8, 0] has a 0
        a work-group of 256 work-items is beyond the limit of kernel scale on this device, 128
        kernel scale needs 1048576 bytes of local memory, beyond the 32768 of a-0
END
    mock a version=2.1 slots=146 cpus=2 no_profiling clCreateCommandQueueWithProperties=-33 clCreateImage=-10
    explains for_rules rules_of_devices
    prints - <<'END'
        0x200 is no device type
        a-0 does not support a queue with CL_QUEUE_PROFILING_ENABLE
        device#2 is not one of the devices of context#1
        the device does not support the image format *CL_RGB*CL_UNORM_SHORT_565* with 0
        clCreateBufferWithProperties is from OpenCL 3.0, but a-0 has OpenCL 2.1
END
    local refusals=(cl{CreateImage,SVMAlloc,CreatePipe,CreateProgramWithIL,EnqueueNativeKernel}"=-59" clCreateCommandQueueWithProperties=-35)
    mock a lacks "${refusals[@]}"
    explains for_rules rules_of_features
    prints - <<'END'
        a-0 does not support images
        a-0 does not support SVM
        a-0 does not support pipes
        a-0 does not take SPIR-V
        a-0 does not run native kernels
        a-0 does not support queues on the device
        a-0 does not support a queue with the properties [CL_QUEUE_PROPERTIES=CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE]
END
    mock a lacks svm=1 "${refusals[@]}"
    explains for_rules rules_of_features | grep SVM
    prints 'a-0 does not support SVM with CL_MEM_SVM_FINE_GRAIN_BUFFER'
    mock a clSetKernelArg=-51
    explains rule_of_binaries
    prints 'argument 2 of kernel scale does not take 2 bytes; its type is not known, as the program came from a binary'
}

# bats test_tags=real,plain
@test "each rule is fired, and gives the call's own values" {
    on_pocl
    on_mocks
    cpp -P '-DRULE(calls,errors,condition,message,fix)=[message,fix]' "$SOURCE/../src/check/rules.def" >rules
    # A rule counts as fired if as many findings have its words as rules do.
    jq -nr --slurpfile rules rules --slurpfile said said '
        def as_pattern: "^" + (gsub("{[^}]*}"; "@") | gsub("[][()*.+|]"; ".") | gsub("@"; ".*")) + "$";
        ($rules | length > 70),
        ($rules | map(join(" / ") | as_pattern) | group_by(.)[] | .[0] as $pattern
            | select(length > ($said | map(select(join(" / ") | test($pattern))) | length)) | $pattern)'
    prints true
}
