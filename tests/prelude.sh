# shellcheck shell=bash
# Read before each command of a test.
unset "${!OCL_@}" "${!OPENCL_@}" "${!SLURM_@}" "${!OMPI_@}" "${!XDG_@}" CONDA_PREFIX LD_LIBRARY_PATH LD_PRELOAD
export HOME=$PWD XDG_RUNTIME_DIR=$PWD OCL_ICD_VENDORS=$PWD/v OCLMUX_PCI=$PWD/pci LC_ALL=C
export PATH=$TREE/bin:$BUILT:$PATH:/sbin LIB=$TREE/lib/libOpenCL.so.1
export POCL_CACHE_DIR=$SCRATCH/pocl
ulimit -c 0

# driver FILE WORDS...: a mock driver; mock/mock.h lists the words.
driver() {
    mkdir -p "$(dirname "$1")"
    rm -f "$1"
    cp "$BUILT/mock.so" "$1"
    echo "${@:2}" >"$1.conf"
}

# mock NAME WORDS...: one that is registered in v.
mock() {
    driver "$PWD/lib$1.so" "name=$1" "${@:2}"
    echo "$PWD/lib$1.so" >"v/$1.icd"
}

# real NAME...: the system's drivers.
real() {
    for name; do
        if [[ $name == oclgrind ]]; then
            echo liboclgrind-rt-icd.so >v/oclgrind.icd
        else
            cp "/etc/OpenCL/vendors/$name.icd" v
        fi
    done
}

# put FILE FORMAT...: printf into a file.
put() {
    mkdir -p "$(dirname "$1")"
    # shellcheck disable=SC2059
    printf "${@:2}" >"$1"
}

# The shell's own remark on a killed command is not the command's output.
quietly() {
    { "$@" 2>&3; } 3>&2 2>/dev/null
}

# until_true COMMAND...
until_true() {
    until "$@" 2>/dev/null; do sleep 0.02; done
}

as_nobody() {
    setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# own_tree: a copy that any user can reach, with a client that uses it.
own_tree() {
    cp -a "$TREE" "${1:-tree}"
    cp "$BUILT/client" client
    patchelf --set-rpath "$PWD/${1:-tree}/lib" client
    chmod -R a+rX .
}

# verdicts [ARGUMENTS]: "NAME VERDICT" for each of doctor's drivers.
verdicts() {
    oclmux doctor --json "$@" | jq -r '.drivers[] | .name + " " + .verdict'
}
