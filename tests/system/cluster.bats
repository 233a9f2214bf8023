# Choosing devices, ranks, and whole jobs.
load helpers

node() {
    mock big gpus=3 pci=c1,3b,5e
    mock host cpus=2
}

# selects LIST DEVICE...
selects() {
    OCL_DEVICES=$1 client devices
    prints "${@:2}"
}

@test "devices are selected by type, index, name and address" {
    node
    selects CPU host-0 host-1
    selects 1,3 big-1 host-0
    selects 'gpu,!0' big-1 big-2
    selects '!gpu' host-0 host-1
    selects '*-2,Host-1' big-2 host-1
    selects pci:5e:00.0 big-2
    selects pci:00000000:3B:00.0 big-1
    selects 'uuid:GPU-c1*' big-0
    selects '*1*' big-1 host-1
}

@test "every route agrees with the selection" {
    node
    OCL_DEVICES=4 client platforms other_routes
    prints host host-1 host-1
    OCL_DEVICES=4 oclmux list --json | jq -c '[.platforms[].devices[].index]'
    prints '[4]'
    OCL_DEVICES=accelerator client platforms
    prints --stderr 'oclmux: OCL_DEVICES=accelerator matches no device; found: 0: big-0 (gpu), *4: host-1 (cpu) (see*'
}

@test "a driver that cannot offer the type is not opened" {
    mock nvidia gpus=1 log=loads
    mock host
    selects cpu host-0
    test ! -e loads
    selects 1 host-0
    rm v/host.icd
    OCL_DEVICES=cpu client devices
    prints --stderr '*found: driver nvidia (gpu, not opened)*'
}

# bats test_tags=real
@test "sub-devices of a shown device work" {
    real pocl
    POCL_DEVICES='pthread pthread' OCL_DEVICES=1 client sub_device begin compute end
}

@test "ranks take cards in PCI order and wrap around" {
    node
    mock twin gpus=2 pci=3b,5e
    export OCL_BIND=rank
    for rank in 0 1 2 3; do SLURM_LOCALID=$rank client devices; done
    prints big-1 big-2 big-0 big-1
    OCL_DEVICES=cpu SLURM_LOCALID=1 client devices
    prints host-1
    client devices
    prints big-1 --stderr 'oclmux: OCL_BIND=rank: no launcher gave this process a node-local rank*'
}

@test "each launcher's rank beats Slurm's" {
    node
    for name in OMPI_COMM_WORLD_LOCAL_RANK MPI_LOCALRANKID MVP_COMM_WORLD_LOCAL_RANK MV2_COMM_WORLD_LOCAL_RANK PALS_LOCAL_RANKID \
        FLUX_TASK_LOCAL_ID; do
        env OCL_BIND=rank SLURM_LOCALID=0 $name=1 client devices
        prints big-2
    done
}

@test "ranks stay within what the scheduler made visible" {
    mock amd gpus=1 pci=5e vendor=0x1002
    mock mesa gpus=2 pci=3b,5e vendor=0x1002
    export OCL_BIND=rank
    SLURM_LOCALID=0 client devices
    prints mesa-0
    SLURM_LOCALID=1 client devices
    prints amd-0
    SLURM_LOCALID=0 ROCR_VISIBLE_DEVICES='' client devices
    prints amd-0
}

# Three ranks, of which the second has the most to do.
job() {
    for rank in 0 1 2; do
        SLURM_JOB_ID=9 SLURM_PROCID=$rank oclmux record -o r --device-time \
            client begin launch=$((rank == 1 ? 400 : 100)) finish
        prints 0
    done
}

@test "ranks make one recording, and the slowest is named" {
    mock a
    job
    oclmux report --json r | jq -c '[.runs, .slowest_rank, .imbalance > 1.2]'
    prints '[1,1,true]'
    oclmux report r | grep slowest
    prints 'The slowest is rank 1 on *: its time on device is * times the mean of the 3 ranks.'
    oclmux show --rank 2 r | sed -n 1p
    prints '0.* [*] [rank 2] [*] clGetPlatformIDs*'
    oclmux export -o - r | grep -c 'process_name.*rank . on'
    prints 3
    job
    oclmux report --json r | jq .runs
    prints 2 --stderr 'oclmux: r holds 2 runs*'
}

# bats test_tags=root
@test "several hosts come with the accuracy of their clocks" {
    mock a
    for rank in 0 1; do
        SLURM_PROCID=$rank OCL_RECORD=r unshare -u sh -ec "hostname node$rank; client begin"
    done
    oclmux report r
    prints '*2 hosts are aligned by their wall clocks, *  1 on node1' '*'
}

# real_job MPI [OPTION...]
real_job() {
    real pocl
    "mpicc.$1" "$SOURCE/../docs/examples/ranks.c" -l:libOpenCL.so.1 -o ranks
    POCL_DEVICES='basic pthread' SLURM_LOCALID=0 "mpirun.$1" "${@:2}" -n 3 \
        oclmux record -o r --bind rank --device-time -- ./ranks | sort
    prints - <<'END'
        rank 0 sees 1 device: basic*
        rank 1 sees 1 device: pthread*
        rank 2 sees 1 device: basic*
        the sum is right
END
    oclmux report --json r | jq -c '[.runs, ([.ranks[].rank] | sort), .findings]'
    prints '[1,[0,1,2],[]]'
}

# bats test_tags=real,mpi,plain
@test "an Open MPI job gets a device for each rank, and one recording" {
    real_job openmpi --allow-run-as-root --oversubscribe
}

# bats test_tags=real,mpi,plain
@test "an MPICH job gets a device for each rank, and one recording" {
    real_job mpich
}

@test "PMI_RANK hides no launcher's job" {
    mock a
    for job in 1 2; do
        for rank in $((job - 1)) $((job + 1)); do
            FLUX_JOB_ID=f$job FLUX_TASK_RANK=$rank PMI_RANK=$rank OCL_RECORD=flux client platforms
            SLURM_JOB_ID=9 SLURM_STEP_ID=$job SLURM_PROCID=$rank PMI_RANK=$rank OCL_RECORD=pmi2 client platforms
        done
    done >/dev/null
    for folder in flux pmi2; do
        oclmux report --json --run 2 $folder | jq -c '[.ranks[].rank] | sort'
        prints '[1,3]'
    done
}
