# What the trace shows of each call that has an array. These lines are not made from the call rows:
# they follow from the arguments in clients/arrays.c and the specification's parameters.
load helpers

wait='wait=[event#1, event#2], NULL'
after='2, after=[7, 8], NULL, NULL'
keys='[0x7701=0x1, 0x7702=0x2]'
first='[21, 22, 23]'
second='[31, 32, 33]'
third='[41, 42, 43]'
nine_bytes='{01020304 05060708 09}'
color='{01020304 05060708 090a0b0c 0d0e0f10}'
format='{CL_RGBA, CL_FLOAT}'
desc='{CL_MEM_OBJECT_IMAGE2D, width=11, height=12, depth=13, array_size=14, row_pitch=15, slice_pitch=16, mip_levels=17, samples=18, NULL}'
answer='size=16, &value, &size_ret'

# traced SCENE [WORD...]: its calls, which the text trace and a recording show alike.
traced() {
    mock a "${@:2}" cpus=5 extensions
    OCL_TRACE_FILE=t OCL_RECORD=r client arrays "$1"
    oclmux show r | cut -d' ' -f3- | timeless | diff <(timeless t) -
    timeless t | sed '1,/^clPushRangeOCLMUX/d; /^clGetExtensionFunctionAddress/d'
}

@test "every call with an array has a line here" {
    grep -oP '^ +\Kcl\w+(?=\()' "$BATS_TEST_FILENAME" | sort -u >here
    client calls_with_arrays | sort -u >rows
    test -s rows
    comm -13 here rows
}

@test "platforms, devices, contexts and queues" {
    traced arrays_of_devices
    prints - <<END
        clGetPlatformIDs(4, &platforms, &found) = CL_SUCCESS platforms=[platform#1] found=1
        clGetDeviceIDs(platform#1, CL_DEVICE_TYPE_CPU, 4, &devices, &found) = CL_SUCCESS devices=[device#1, device#2, device#3, device#4] found=5
        clCreateContext([CL_CONTEXT_PLATFORM=platform#1], devices=[device#1, device#2, device#3], NULL, NULL, NULL) = context#2
        clCreateContextFromType([CL_CONTEXT_PLATFORM=platform#1], CL_DEVICE_TYPE_CPU, NULL, NULL, NULL) = context#3
        clCreateCommandQueueWithProperties(context#1, device#1, $keys, NULL) = queue#2
        clCreateCommandQueueWithPropertiesKHR(context#1, device#1, $keys, NULL) = queue#3
        clCreateSubDevices(device#1, [CL_DEVICE_PARTITION_BY_COUNTS, 11, 12, 13], 4, &devices, &found) = CL_SUCCESS devices=[device#6, device#7] found=2
        clCreateSubDevicesEXT(device#1, [0x4050, 11], 4, &devices, &found) = CL_SUCCESS devices=[device#8, device#9] found=2
END
}

@test "programs" {
    traced arrays_of_programs
    prints - <<END
        clCloneKernel(kernel#1 "scale", NULL) = kernel#2 "scale"
        clCreateProgramWithSource(context#1, 3, "adefghi", lengths=[1, 0, 2], NULL) = program#6
        clCreateProgramWithBinary(context#1, devices=[device#1, device#2, device#3], lengths=$first, binaries=[0x100, 0x200, 0x300], &binary_status, NULL) = program#7 binary_status=[CL_SUCCESS, CL_INVALID_BINARY, CL_INVALID_VALUE]
        clCreateProgramWithBuiltInKernels(context#1, devices=[device#1, device#2, device#3], "k", NULL) = program#8
        clBuildProgram(program#1, devices=[device#1, device#2, device#3], "-w", NULL, NULL) = CL_SUCCESS
        clCompileProgram(program#1, devices=[device#1, device#2], "-w", headers=[program#2, program#3, program#4], "abc,defg,hijkl", NULL, NULL) = CL_SUCCESS
        clLinkProgram(context#1, devices=[device#1, device#2], "-w", programs=[program#1, program#2, program#3], NULL, NULL, NULL) = program#9
        clSetProgramSpecializationConstant(program#1, 11, size=9, $nine_bytes) = CL_SUCCESS
        clCreateKernelsInProgram(program#1, 4, &kernels, &found) = CL_SUCCESS kernels=[kernel#3 "scale", kernel#4 "scale"] found=2
END
}

@test "kernels" {
    traced arrays_of_kernels
    prints - <<END
        clSetKernelArg(kernel#1 "scale", 11, size=9, $nine_bytes) = CL_SUCCESS
        clSetKernelExecInfo(kernel#1 "scale", CL_KERNEL_EXEC_INFO_SVM_PTRS, size=9, $nine_bytes) = CL_SUCCESS
        clEnqueueNDRangeKernel(queue#1, kernel#1 "scale", 3, offset=$first, global=$second, local=$third, $wait) = CL_SUCCESS
        clEnqueueNDRangeKernel(queue#1, kernel#1 "scale", 1, offset=[21], global=[31], local=[41], $wait) = CL_SUCCESS
        clEnqueueTask(queue#1, kernel#1 "scale", $wait) = CL_SUCCESS
        clEnqueueNativeKernel(queue#1, NULL, $nine_bytes, cb_args=9, mems=[mem#1, mem#2, mem#3], args_mem_loc=[0x100, 0x200, 0x300], $wait) = CL_SUCCESS
        clGetKernelSuggestedLocalWorkSize(queue#1, kernel#1 "scale", 2, offset=[21, 22], global=[31, 32], &local) = CL_SUCCESS local=[51, 52]
        clGetKernelSuggestedLocalWorkSizeKHR(queue#1, kernel#1 "scale", 2, offset=[21, 22], global=[31, 32], &local) = CL_SUCCESS local=[51, 52]
END
}

@test "new memory objects" {
    traced arrays_of_memory
    prints - <<END
        clCreateSubBuffer(mem#1, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, region=[21, 22], NULL) = mem#6
        clCreateBufferWithProperties(context#1, $keys, CL_MEM_READ_ONLY, size=11, 0x100, NULL) = mem#7
        clCreateImage(context#1, CL_MEM_READ_ONLY, $format, $desc, 0x100, NULL) = mem#8
        clCreateImageWithProperties(context#1, $keys, CL_MEM_READ_ONLY, $format, $desc, 0x100, NULL) = mem#9
        clCreateImage2D(context#1, CL_MEM_READ_ONLY, $format, width=11, height=12, row_pitch=13, 0x100, NULL) = mem#10
        clCreateImage3D(context#1, CL_MEM_READ_ONLY, $format, width=11, height=12, depth=13, row_pitch=14, slice_pitch=15, 0x100, NULL) = mem#11
        clCreatePipe(context#1, CL_MEM_READ_ONLY, 11, 12, $keys, NULL) = mem#12
        clCreateFromEGLImageKHR(context#1, 0x100, 0x200, CL_MEM_READ_ONLY, $keys, NULL) = mem#13
        clCreateBufferWithPropertiesINTEL(context#1, $keys, CL_MEM_READ_ONLY, size=11, 0x100, NULL) = mem#14
        clCreateSamplerWithProperties(context#1, $keys, NULL) = sampler#1
        clGetSupportedImageFormats(context#1, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 4, &formats, &found) = CL_SUCCESS formats=[{CL_R, CL_FLOAT}, {CL_RG, CL_HALF_FLOAT}] found=2
END
}

@test "commands on buffers" {
    host="buffer_origin=$first, host_origin=$second, region=$third, buffer_row_pitch=11, buffer_slice_pitch=12, host_row_pitch=13, host_slice_pitch=14"
    traced arrays_of_buffers
    prints - <<END
        clEnqueueReadBuffer(queue#1, mem#1, CL_TRUE, offset=11, size=12, 0x100, $wait) = CL_SUCCESS
        clEnqueueWriteBuffer(queue#1, mem#1, CL_TRUE, offset=11, size=12, 0x100, $wait) = CL_SUCCESS
        clEnqueueCopyBuffer(queue#1, mem#1, mem#2, src_offset=11, dst_offset=12, size=13, $wait) = CL_SUCCESS
        clEnqueueFillBuffer(queue#1, mem#1, $nine_bytes, pattern_size=9, offset=11, size=12, $wait) = CL_SUCCESS
        clEnqueueReadBufferRect(queue#1, mem#1, CL_TRUE, $host, 0x100, $wait) = CL_SUCCESS
        clEnqueueWriteBufferRect(queue#1, mem#1, CL_TRUE, $host, 0x100, $wait) = CL_SUCCESS
        clEnqueueCopyBufferRect(queue#1, mem#1, mem#2, src_origin=$first, dst_origin=$second, region=$third, src_row_pitch=11, src_slice_pitch=12, dst_row_pitch=13, dst_slice_pitch=14, $wait) = CL_SUCCESS
        clEnqueueMapBuffer(queue#1, mem#1, CL_TRUE, CL_MAP_READ, offset=11, size=12, $wait, NULL) = P
        clEnqueueUnmapMemObject(queue#1, mem#1, 0x100, $wait) = CL_SUCCESS
        clEnqueueMigrateMemObjects(queue#1, mems=[mem#1, mem#2, mem#3], CL_MIGRATE_MEM_OBJECT_HOST, $wait) = CL_SUCCESS
        clEnqueueMigrateMemObjectEXT(queue#1, mems=[mem#1, mem#2, mem#3], CL_MIGRATE_MEM_OBJECT_HOST, $wait) = CL_SUCCESS
        clEnqueueReadHostPipeINTEL(queue#1, program#1, "pipe", CL_TRUE, 0x100, size=11, $wait) = CL_SUCCESS
        clEnqueueWriteHostPipeINTEL(queue#1, program#1, "pipe", CL_TRUE, 0x100, size=11, $wait) = CL_SUCCESS
END
}

@test "commands on images" {
    traced arrays_of_images
    prints - <<END
        clEnqueueReadImage(queue#1, mem#1, CL_TRUE, origin=$first, region=$second, row_pitch=11, slice_pitch=12, 0x100, $wait) = CL_SUCCESS
        clEnqueueWriteImage(queue#1, mem#1, CL_TRUE, origin=$first, region=$second, row_pitch=11, slice_pitch=12, 0x100, $wait) = CL_SUCCESS
        clEnqueueCopyImage(queue#1, mem#1, mem#2, src_origin=$first, dst_origin=$second, region=$third, $wait) = CL_SUCCESS
        clEnqueueCopyImageToBuffer(queue#1, mem#1, mem#2, src_origin=$first, region=$second, dst_offset=11, $wait) = CL_SUCCESS
        clEnqueueCopyBufferToImage(queue#1, mem#1, mem#2, src_offset=11, dst_origin=$first, region=$second, $wait) = CL_SUCCESS
        clEnqueueFillImage(queue#1, mem#1, $color, origin=$first, region=$second, $wait) = CL_SUCCESS
        clEnqueueMapImage(queue#1, mem#1, CL_TRUE, CL_MAP_READ, origin=$first, region=$second, &row_pitch, &slice_pitch, $wait, NULL) = P row_pitch=11 slice_pitch=12
END
}

@test "shared and unified memory" {
    traced arrays_of_shared_memory
    prints - <<END
        clEnqueueSVMFree(queue#1, 3, ptrs=[0x100, 0x200, 0x300], NULL, NULL, $wait) = CL_SUCCESS
        clEnqueueSVMMemcpy(queue#1, CL_TRUE, 0x100, 0x200, size=11, $wait) = CL_SUCCESS
        clEnqueueSVMMemFill(queue#1, 0x100, $nine_bytes, pattern_size=9, size=11, $wait) = CL_SUCCESS
        clEnqueueSVMMap(queue#1, CL_TRUE, CL_MAP_READ, 0x100, size=11, $wait) = CL_SUCCESS
        clEnqueueSVMUnmap(queue#1, 0x100, $wait) = CL_SUCCESS
        clEnqueueSVMMigrateMem(queue#1, 3, ptrs=[0x100, 0x200, 0x300], sizes=$first, CL_MIGRATE_MEM_OBJECT_HOST, $wait) = CL_SUCCESS
        clHostMemAllocINTEL(context#1, $keys, size=11, 12, NULL) = P
        clDeviceMemAllocINTEL(context#1, device#1, $keys, size=11, 12, NULL) = P
        clSharedMemAllocINTEL(context#1, device#1, $keys, size=11, 12, NULL) = P
        clEnqueueMemFillINTEL(queue#1, 0x100, $nine_bytes, pattern_size=9, size=11, $wait) = CL_SUCCESS
        clEnqueueMemsetINTEL(queue#1, 0x100, -12, size=11, $wait) = CL_SUCCESS
        clEnqueueMemcpyINTEL(queue#1, CL_TRUE, 0x100, 0x200, size=11, $wait) = CL_SUCCESS
        clEnqueueMemAdviseINTEL(queue#1, 0x100, size=11, 0x7701, $wait) = CL_SUCCESS
        clEnqueueMigrateMemINTEL(queue#1, 0x100, size=11, CL_MIGRATE_MEM_OBJECT_HOST, $wait) = CL_SUCCESS
END
}

@test "waits, shared objects and semaphores" {
    mems='mems=[mem#1, mem#2, mem#3]'
    semaphores='semaphores=[semaphore#1, semaphore#2, semaphore#3], payloads=[11, 12, 13]'
    traced arrays_of_waits
    prints - <<END
        clWaitForEvents(events=[event#1, event#2, event#3]) = CL_SUCCESS
        clEnqueueWaitForEvents(queue#1, events=[event#1, event#2, event#3]) = CL_SUCCESS
        clEnqueueMarkerWithWaitList(queue#1, $wait) = CL_SUCCESS
        clEnqueueBarrierWithWaitList(queue#1, $wait) = CL_SUCCESS
        clEnqueueAcquireGLObjects(queue#1, $mems, $wait) = CL_SUCCESS
        clEnqueueReleaseGLObjects(queue#1, $mems, $wait) = CL_SUCCESS
        clEnqueueAcquireEGLObjectsKHR(queue#1, $mems, $wait) = CL_SUCCESS
        clEnqueueReleaseEGLObjectsKHR(queue#1, $mems, $wait) = CL_SUCCESS
        clEnqueueAcquireExternalMemObjectsKHR(queue#1, $mems, $wait) = CL_SUCCESS
        clEnqueueReleaseExternalMemObjectsKHR(queue#1, $mems, $wait) = CL_SUCCESS
        clCreateSemaphoreWithPropertiesKHR(context#1, $keys, NULL) = semaphore#1
        clCreateSemaphoreWithPropertiesKHR(context#1, $keys, NULL) = semaphore#2
        clCreateSemaphoreWithPropertiesKHR(context#1, $keys, NULL) = semaphore#3
        clCreateSemaphoreWithPropertiesKHR(context#1, $keys, NULL) = semaphore#4
        clEnqueueWaitSemaphoresKHR(queue#1, $semaphores, $wait) = CL_SUCCESS
        clEnqueueSignalSemaphoresKHR(queue#1, $semaphores, $wait) = CL_SUCCESS
        clReImportSemaphoreSyncFdKHR(semaphore#1, [0x7701=0x1], 11) = CL_SUCCESS
        clGetSemaphoreInfoKHR(semaphore#1, CL_SEMAPHORE_REFERENCE_COUNT_KHR, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetSemaphoreHandleForTypeKHR(semaphore#1, device#1, 0x7701, handle_size=16, &handle_ptr, &found) = CL_SUCCESS handle_ptr=&5 found=4
END
}

# recorded_commands ARGUMENTS: the lines, given the arguments with which each begins.
recorded_commands() {
    prints - <<END
        clCommandBarrierWithWaitListKHR($1, $after) = CL_SUCCESS
        clCommandCopyBufferKHR($1, mem#1, mem#2, src_offset=11, dst_offset=12, size=13, $after) = CL_SUCCESS
        clCommandCopyBufferRectKHR($1, mem#1, mem#2, src_origin=$first, dst_origin=$second, region=$third, src_row_pitch=11, src_slice_pitch=12, dst_row_pitch=13, dst_slice_pitch=14, $after) = CL_SUCCESS
        clCommandCopyBufferToImageKHR($1, mem#1, mem#2, src_offset=11, dst_origin=$first, region=$second, $after) = CL_SUCCESS
        clCommandCopyImageKHR($1, mem#1, mem#2, src_origin=$first, dst_origin=$second, region=$third, $after) = CL_SUCCESS
        clCommandCopyImageToBufferKHR($1, mem#1, mem#2, src_origin=$first, region=$second, dst_offset=11, $after) = CL_SUCCESS
        clCommandFillBufferKHR($1, mem#1, $nine_bytes, pattern_size=9, offset=11, size=12, $after) = CL_SUCCESS
        clCommandFillImageKHR($1, mem#1, $color, origin=$first, region=$second, $after) = CL_SUCCESS
        clCommandSVMMemcpyKHR($1, 0x100, 0x200, size=11, $after) = CL_SUCCESS
        clCommandSVMMemFillKHR($1, 0x100, $nine_bytes, pattern_size=9, size=11, $after) = CL_SUCCESS
END
}

@test "recorded commands of revision 0.9.4" {
    traced arrays_of_recorded_commands=0 commands=4
    recorded_commands 'commands#1, queue#1'
}

@test "recorded commands of revision 0.9.5" {
    traced arrays_of_recorded_commands=1 commands=5
    recorded_commands "commands#1, queue#1, $keys"
}

@test "command buffers" {
    traced arrays_of_command_buffers
    prints - <<END
        clCreateCommandBufferKHR(queues=[queue#1, queue#1, queue#1], $keys, NULL) = commands#2
        clCommandNDRangeKernelKHR(commands#1, NULL, $keys, kernel#1 "scale", 1, offset=[21], global=[31], local=[41], $after) = CL_SUCCESS
        clEnqueueCommandBufferKHR(queues=[queue#1, queue#1, queue#1], commands#1, $wait) = CL_SUCCESS
        clRemapCommandBufferKHR(commands#1, CL_TRUE, queues=[queue#1, queue#1], 3, handles=[0x100, 0x200, 0x300], &handles_ret, NULL) = commands#3 handles_ret=[0x200, 0x300, 0x400]
        clUpdateMutableCommandsKHR(commands#1, 3, config_types=[11, 12, 13], configs=[0x100, 0x200, 0x300]) = CL_SUCCESS
        clGetCommandBufferInfoKHR(commands#1, CL_COMMAND_BUFFER_NUM_QUEUES_KHR, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetMutableCommandInfoKHR(0x100, CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, $answer) = CL_SUCCESS value=5 size_ret=4
END
}

@test "answers to queries" {
    traced arrays_of_answers
    prints - <<END
        clCreateSampler(context#1, CL_TRUE, CL_ADDRESS_NONE, 0, NULL) = sampler#1
        clGetPlatformInfo(platform#1, CL_PLATFORM_NAME, $answer) = CL_SUCCESS value="a" size_ret=2
        clGetDeviceInfo(device#1, CL_DEVICE_VENDOR_ID, $answer) = CL_SUCCESS value=1 size_ret=4
        clGetContextInfo(context#1, CL_CONTEXT_NUM_DEVICES, $answer) = CL_SUCCESS value=1 size_ret=4
        clGetCommandQueueInfo(queue#1, CL_QUEUE_REFERENCE_COUNT, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetMemObjectInfo(mem#1, CL_MEM_MAP_COUNT, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetImageInfo(mem#1, CL_IMAGE_NUM_SAMPLES, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetPipeInfo(mem#1, CL_PIPE_MAX_PACKETS, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetSamplerInfo(sampler#1, CL_SAMPLER_REFERENCE_COUNT, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetProgramInfo(program#1, CL_PROGRAM_NUM_DEVICES, $answer) = CL_SUCCESS value=1 size_ret=4
        clGetProgramBuildInfo(program#1, device#1, CL_PROGRAM_BUILD_OPTIONS, $answer) = CL_SUCCESS value="" size_ret=1
        clGetKernelInfo(kernel#1 "scale", CL_KERNEL_NUM_ARGS, $answer) = CL_SUCCESS value=3 size_ret=4
        clGetKernelArgInfo(kernel#1 "scale", 11, 0x7701, $answer) = CL_SUCCESS value=&5 size_ret=4
        clGetKernelWorkGroupInfo(kernel#1 "scale", device#1, 0x7701, $answer) = CL_SUCCESS value=&5 size_ret=4
        clGetKernelSubGroupInfo(kernel#1 "scale", device#1, 0x7701, input_size=9, $nine_bytes, $answer) = CL_SUCCESS value=&5 size_ret=4
        clGetKernelSubGroupInfoKHR(kernel#1 "scale", device#1, 0x7701, input_size=9, $nine_bytes, $answer) = CL_SUCCESS value=&5 size_ret=4
        clGetEventInfo(event#1, CL_EVENT_REFERENCE_COUNT, $answer) = CL_SUCCESS value=5 size_ret=4
        clGetEventProfilingInfo(event#1, CL_PROFILING_COMMAND_SUBMIT, $answer) = CL_SUCCESS value=1 size_ret=8
        clGetGLTextureInfo(mem#1, 0x7701, $answer) = CL_SUCCESS value=&5 size_ret=4
        clGetGLContextInfoKHR([CL_CONTEXT_PLATFORM=platform#1], 0x7701, $answer) = CL_SUCCESS value=&5 size_ret=4
        clGetMemAllocInfoINTEL(context#1, 0x100, 0x7701, $answer) = CL_SUCCESS value=&5 size_ret=4
        clGetImageRequirementsInfoEXT(context#1, $keys, 0, $format, $desc, 0x7701, $answer) = CL_SUCCESS value=&5 size_ret=4
END
}
