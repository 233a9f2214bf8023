# Where drivers come from, and the settings.
load helpers

# everywhere COMMAND...: with all the usual sources of drivers, less the system's own drivers.
everywhere() {
    env -u OCL_ICD_VENDORS OCL_DRIVERS='!pocl,!clover,!rusticl,!intel' "$@"
}

# repeat COUNT TEXT
repeat() {
    local blanks
    printf -v blanks '%*s' "$1" ''
    echo "${blanks// /$2}"
}

@test "sources come in their order" {
    for name in path names ini section user conda tree; do driver d/lib$name.so name=$name; done
    cp -a "$TREE" tree
    put .config/oclmux/a.ini '[settings]\nvendor_path = ~/d/libini.so\n[driver s]\nlibrary = ../../d/libsection.so'
    put .config/OpenCL/vendors/a.icd "$PWD/d/libuser.so"
    put conda/etc/OpenCL/vendors/a.icd "$PWD/d/libconda.so"
    put tree/etc/OpenCL/vendors/a.icd ../../../../d/libtree.so
    LD_LIBRARY_PATH=tree/lib CONDA_PREFIX=$PWD/conda OCL_VENDOR_PATH=d/libpath.so \
        OCL_ICD_FILENAMES=$PWD/d/libnames.so everywhere client platforms
    prints path names ini section user conda tree
    mock a
    OCL_VENDOR_PATH=d/libpath.so client platforms
    prints path ini section a
}

@test "the older variables keep their meaning" {
    mock a
    mock b gpus=1
    client platforms
    prints b a
    OCL_ICD_PLATFORM_SORT=none client platforms
    prints a b
    OCL_ICD_VENDORS=v/a.icd client platforms
    prints a
    OCL_ICD_VENDORS=./liba.so client platforms
    prints a
    OPENCL_VENDOR_PATH=v OCL_ICD_VENDORS=a.icd client platforms
    prints a
    OPENCL_VENDOR_PATH=v OCL_ICD_VENDORS='' client platforms
    prints b a
    OCL_ICD_ENABLE_TRACE=True client platforms
    prints b a --stderr '*oclmux: a: */liba.so from */v/a.icd: loaded' '*'
    OCL_ICD_DEBUG=7 client platforms
    prints b a --stderr '*oclmux: trial load: *'
}

@test "platforms sort by GPUs, then CPUs" {
    mock a cpus=0
    mock b cpus=3
    mock c gpus=1
    mock d gpus=1 cpus=1
    mock e cpus=3
    client platforms
    prints d c b e a
    OCL_HIDE_EMPTY=yes client platforms
    prints d c b e
}

@test "one library is one driver, and later copies are shadowed" {
    mock a
    ln -s liba.so link.so
    put v/again.icd "$PWD/link.so"
    OCL_VENDOR_PATH=v client platforms
    prints a
    driver new/liba.so.2 name=new
    export OCL_VENDOR_PATH=new/liba.so.2
    client platforms
    prints new
    verdicts 0
    prints 'liba loaded' 'a shadowed'
    driver new/liba.so.2 open=segv
    client platforms
    prints a --stderr 'oclmux: skipped driver liba *'
}

@test "the catalogue finds a driver without an ICD file" {
    driver l/libnvidia-opencl.so.1 name=nvidia gpus=1
    driver rocm/lib/libamdocl64.so name=amd gpus=1
    LD_LIBRARY_PATH=l ROCM_PATH=$PWD/rocm everywhere client platforms
    prints nvidia amd
    driver rocm/lib/libamdocl64.so cpus=0
    LD_LIBRARY_PATH=l ROCM_PATH=$PWD/rocm everywhere client platforms
    prints nvidia
    put v/x.icd libamdocl64.so
    ROCM_PATH=$PWD/rocm verdicts 0
    prints 'amd no-hardware'
    OCL_VENDOR_PATH=l verdicts 1
    prints 'nvidia loaded' 'amd stale-path'
}

@test "drivers are chosen before they are opened" {
    mock a log=loads
    mock b
    mock c gpus=1
    OCL_DRIVERS='B, c' client platforms
    prints b c
    OCL_DRIVERS='![ab]' client platforms
    prints c
    OCL_DRIVERS=b,nvidia client platforms
    prints b
    test ! -e loads
    OCL_DRIVERS=a,bb client platforms
    prints a --stderr 'oclmux: OCL_DRIVERS=a,bb: no driver here is called bb; found: a, b, c (see `oclmux doctor`)'
    put .config/oclmux/a.ini '[driver C]\nenabled = No'
    client platforms
    prints a b
    OCL_DRIVERS=c client platforms
    prints c
}

@test "ICD files work as people save them" {
    long=$(repeat 100 long/)
    driver 'v/a #dir/liba.so' name=a
    driver v/libb.so name=b
    driver "${long}libc1.so" name=c
    put v/a.icd '\xef\xbb\xbf# mine\r\n\r\n  "a #dir/liba.so" \t\r\n\r\n'
    put v/B.ICD 'libb.so ; beside'
    put v/c.icd '%s/%slibc1.so\r' '~' "$long"
    client platforms
    prints b a c
}

@test "a bad ICD file costs only itself" {
    mock z
    put v/empty.icd '\n'
    put v/stale.icd /no/libx.so
    put v/self.icd "$LIB"
    cp "$LIB" renamed.so
    put v/copy.icd "$PWD/renamed.so"
    mkdir v/folder.icd
    mkfifo v/pipe.icd
    put v/text.icd "$PWD/v/text.icd"
    put v/user.icd "$BUILT/plugin.so"
    head -c 2M /dev/zero >v/huge.icd
    OCL_LOG=quiet client platforms
    prints z
    verdicts 1
    prints - <<'END'
        copy is-a-loader
        empty bad-icd-file
        folder bad-icd-file
        huge bad-icd-file
        pipe bad-icd-file
        self is-a-loader
        stale stale-path
        text not-an-icd
        user not-an-icd
        z loaded
END
}

@test "the library speaks only when the user would miss something" {
    driver libz.so name=z
    put c/etc/OpenCL/vendors/old.icd /no/libx.so
    CONDA_PREFIX=c OCL_VENDOR_PATH=./libz.so everywhere client platforms
    prints z
    mock a error=-6
    client platforms
    prints --stderr 'oclmux: no OpenCL platform is left (a: it offers no platform) (see `oclmux doctor`)'
    mock b
    client platforms
    prints b
    OCL_VENDOR_PATH=nowhere OCL_PROBE=maybe client platforms
    prints b --stderr \
        'oclmux: OCL_PROBE=maybe: expected auto|always|never (see `oclmux doctor`)' \
        'oclmux: OCL_VENDOR_PATH: nowhere: No such file or directory (see `oclmux doctor`)'
}

@test "flag beats variable beats program beats ini" {
    for name in a b c d e f; do mock $name; done
    cp -a "$TREE" tree
    put tree/etc/oclmux/t.ini '[program client]\ndrivers = a'
    LD_LIBRARY_PATH=tree/lib client platforms
    prints a
    put .config/oclmux/1.ini '[settings]\ndrivers = f'
    put .config/oclmux/2.ini '[settings]\ndrivers = b'
    put oclmux.ini '[settings]\ndrivers = f'
    LD_LIBRARY_PATH=tree/lib client platforms
    prints b
    put .config/oclmux/0.ini '[program cli*]\ndrivers = c\n[program other]\ndrivers = f'
    client platforms
    prints c
    OCL_DRIVERS=d client platforms
    prints d
    OCL_DRIVERS=d oclmux run --drivers e client platforms
    prints e
    OCL_CONFIG=oclmux.ini:.config/oclmux client platforms
    prints f
}

@test "ini files work as people save them" {
    long=$(repeat 40 folder)
    name=$(repeat 80 n)
    driver "$long/$long/liba.so" name=a
    driver libb.so name=b
    put .config/oclmux/A.INI '%b\r\n' \
        '\xef\xbb\xbf; mine' \
        '' \
        ' [ Settings ] # top' \
        '  Hide-Empty =\xc2\xa0YES' \
        "\tVENDOR_PATH: \${HOME}/$long/$long/liba.so ; far" \
        "[Driver  $name]" \
        "library = '~/libb.so'\c"
    client platforms
    prints a b
    OCL_DRIVERS=$name client platforms
    prints b
}

@test "a bad ini line is named, and the rest applies" {
    mock a
    mock b
    put x.ini '%s\n' 'log = warn' \
        '[settings]' nonsense 'drivrs = a' 'hide_empty = perhaps' 'record = ${NOPE}/r' \
        '[sttings]' 'x = 1' \
        '[driver a]' 'colour = red' \
        '[settings' 'drivers = b'
    OCL_CONFIG=x.ini client platforms
    prints - <<'END'
        b
        --stderr
        oclmux: */x.ini:1: log: this key needs a section*
        oclmux: */x.ini:3: expected KEY = VALUE or [SECTION], not "nonsense"*
        oclmux: */x.ini:4: drivrs: unknown key*
        oclmux: */x.ini:5: hide_empty: expected yes or no, not "perhaps"*
        oclmux: */x.ini:6: record: the variable NOPE is not set*
        oclmux: */x.ini:7: sttings: unknown section*
        oclmux: */x.ini:10: colour: unknown key*
        oclmux: */x.ini:11: a section's name must end with ]*
END
    OCL_CONFIG=/dev/zero client platforms
    prints a b --stderr 'oclmux: cannot read /dev/zero: larger than the limit of 1 MiB*'
}

@test "the example ini and the catalogue are valid" {
    mock a
    sed 's/^#\([a-z[]\)/\1/' "$TREE/etc/oclmux/oclmux.ini" >all.ini
    mkdir -p opencl/vendors
    # The example names drivers that are not here, which doctor minds.
    ROCM_PATH=/x OCL_CONFIG=all.ini exits 1 oclmux doctor --json >doctor.json
    jq -r '.settings[].name, (.problems[] | select(test("key|expected")))' doctor.json
    prints OCL_CONFIG OCL_DRIVERS OCL_HIDE_EMPTY OCL_TRACE OCL_ICD_VENDORS OCL_VENDOR_PATH
}

@test "200 drivers are taken, and those past the limit refused" {
    for n in {100..299}; do mock "$n"; done
    client platforms | uniq | wc -l
    client rig=7
    prints 200
    rm v/*
    mock a
    for n in {1000..1600}; do echo "/no/lib$n.so" >"v/z$n.icd"; done
    exits 1 oclmux doctor --json | jq -r '.problems[]'
    prints '*more than the limit of 512 drivers*'
}

# The order in which files were made is, on some file systems, their order in the folder.
@test "the order on disk never changes the list" {
    declare -A gpus=([e]=1)
    for order in a,b,c,d,e,f f,e,d,c,b,a c,f,a,e,b,d e,b,f,d,a,c b,d,a,c,f,e d,a,f,b,e,c f,c,e,b,a,d a,c,e,b,d,f; do
        rm -r v
        mkdir v
        for name in ${order//,/ }; do mock "$name" "gpus=${gpus[$name]-0}"; done
        client platforms
        prints e a b c d f
    done
}

# bats test_tags=root,plain
@test "a setuid program ignores variables and user files" {
    own_tree
    mock a
    driver libsafe.so name=safe
    put .config/OpenCL/vendors/a.icd "$PWD/liba.so"
    put .config/oclmux/a.ini '[settings]\ntrace = 1'
    put tree/etc/oclmux/admin.ini '%s\n' '[settings]' 'drivers = safe, a' 'log = quiet' \
        '[driver safe]' "library = $PWD/libsafe.so"
    chmod -R a+rX .
    as_nobody ./client platforms
    prints safe a --stderr 'clGetPlatformIDs*'
    chmod u+s client
    OCL_VENDOR_PATH=v OCL_TRACE_FILE=t OCL_RECORD=r OPENCL_LAYERS=$BUILT/layer.so as_nobody ./client platforms
    prints safe
    test ! -e t
    test ! -e r
}

# bats test_tags=root
@test "another user's files beside a lone library are ignored" {
    mock a
    mock b
    mkdir lone
    cp "$LIB" lone
    put etc/oclmux/a.ini '[settings]\ndrivers = b'
    LD_LIBRARY_PATH=lone client platforms
    prints b
    chown -R 65534 etc
    LD_LIBRARY_PATH=lone client platforms
    prints a b
}

# bats test_tags=root,real,plain
@test "a user without root runs a driver from home" {
    own_tree
    put .config/OpenCL/vendors/mine.icd liboclgrind-rt-icd.so
    chown -R 65534 .
    unset OCL_ICD_VENDORS
    OCL_DRIVERS=mine as_nobody ./client platforms begin compute end
    prints Oclgrind
}

# bats test_tags=plain
@test "input past a limit is refused in little memory" {
    mock a
    truncate -s 20G big.ini v/big.icd
    OCL_CONFIG=big.ini limited -v 60000 client platforms
    prints a --stderr 'oclmux: cannot read */big.ini: larger than the limit*' \
        'oclmux: skipped driver big *larger than the limit*'
    mkdir r
    truncate -s 20G r/a.oclmux
    exits 1 limited -v 60000 oclmux report r
    prints --stderr '*holds no recording that can be read'
}
