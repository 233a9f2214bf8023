# shellcheck shell=bash
# Getting Debian packages: installed if we are root, and otherwise unpacked in $build/deps.
deps=${build:?}/deps
needed=() wanted=()

has() { command -v "$1" >/dev/null; }
has_header() { echo "#include <$1>" | ${CC:-cc} -DCL_TARGET_OPENCL_VERSION=300 -fsyntax-only -x c - 2>/dev/null; }
has_library() { /sbin/ldconfig -p | grep -F "$1 " >/dev/null || compgen -G "$deps/usr/lib/*/$1" >/dev/null; }

# need PACKAGES TEST...: they are needed unless the test passes. What is only wanted may stay away.
need() { "${@:2}" || read -ra needed <<<"${needed[*]-} $1"; }
want() { "${@:2}" || wanted+=("$1"); }

use_unpacked() {
    [[ -d $deps/usr ]] || return 0
    local arch folder
    arch=$(uname -m)-linux-gnu
    export PATH=$PATH:$deps/usr/bin
    export C_INCLUDE_PATH=${C_INCLUDE_PATH:+$C_INCLUDE_PATH:}$deps/usr/include:$deps/usr/include/$arch
    export LIBRARY_PATH=$deps/usr/lib/$arch${LIBRARY_PATH:+:$LIBRARY_PATH}
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$deps/usr/lib/$arch:$deps/lib/$arch
    export PKG_CONFIG_PATH=$deps/usr/lib/$arch/pkgconfig ACLOCAL_PATH=$deps/usr/share/aclocal
    export PERL5LIB=$deps/usr/share/perl5:$deps/usr/share/perl/current:$deps/usr/lib/$arch/perl/current
    # PoCL links kernels with libgcc.
    for folder in "$deps/usr/lib/gcc/$arch"/*; do
        [[ ! -d $folder ]] || LIBRARY_PATH+=:$folder
    done
    for folder in "$deps"/usr/share/aclocal-*; do
        [[ ! -d $folder ]] || export ACLOCAL_AUTOMAKE_DIR=$folder
    done
    [[ ! -d $deps/usr/libexec/valgrind ]] || export VALGRIND_LIB=$deps/usr/libexec/valgrind
    [[ ! -d $deps/etc/OpenCL/vendors ]] || export OCL_VENDOR_PATH=$deps/etc/OpenCL/vendors
}

# Points scripts and links at the unpacked files, where the system has no such file.
relocate() {
    local link target folder
    find "$deps" -type l -lname '/*' | while read -r link; do
        target=$(readlink "$link")
        [[ -e $target ]] || ln -sfn "$deps$target" "$link"
    done
    for link in "$deps"/usr/bin/{automake,aclocal}-*; do
        [[ ! -e $link ]] || ln -sf "$link" "${link%-*}"
    done
    [[ ! -e $deps/usr/bin/gcc ]] || ln -sf gcc "$deps/usr/bin/cc"
    for folder in "$deps"/usr/{share,lib/*}/perl/[0-9]*.*.*; do
        [[ ! -d $folder ]] || ln -sfn "$folder" "${folder%/*}/current"
    done
    # shellcheck disable=SC2016
    grep -rlIZ /usr/ "$deps"/usr/{bin,share/auto*,lib/*/*.so} 2>/dev/null | DEPS=$deps xargs -0r perl -pi -e \
        's{(?<![\w/.+-])/usr/[\w/.+-]+}{-e "$ENV{DEPS}$&" && !-e $& ? "$ENV{DEPS}$&" : $&}ge unless -l $ARGV' || true
}

unpack() {
    local apt=(apt-get -qq -o Dir::State::Lists="$deps/apt/lists" -o Dir::Cache="$deps/apt" -o Debug::NoLocking=1
        -o APT::Update::Post-Invoke::=true)
    mkdir -p "$deps"/apt/{lists,archives}/partial
    "${apt[@]}" update 2>/dev/null || true
    "${apt[@]}" install -y --download-only --no-install-recommends "$@" || return
    for package in "$deps"/apt/archives/*.deb; do
        dpkg-deb -x "$package" "$deps" && rm "$package"
    done
    relocate
    use_unpacked
}

get() {
    has apt-get || return
    echo "setup: getting $*" >&2
    if ((EUID)); then
        unpack "$@"
    else
        apt-get -qq update || true
        DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@" >/dev/null
    fi
}

provide() {
    if [[ ${needed[*]-} ]] && ! get "${needed[@]}"; then
        cat >&2 <<END
setup: please provide what Debian calls: ${needed[*]}
  Headers may lie anywhere on C_INCLUDE_PATH and libraries on LIBRARY_PATH. opencl-c-headers is
  https://github.com/KhronosGroup/OpenCL-Headers (2023 or newer). libinih-dev is ini.h and a
  libinih.a compiled with -fPIC from https://github.com/benhoyt/inih. libxxhash-dev is xxhash.h
  from https://github.com/Cyan4973/xxHash, and libzstd-dev is zstd.h and a libzstd.a compiled with
  -fPIC from https://github.com/facebook/zstd. The binary tarball needs none.
END
        exit 1
    fi
    [[ -z ${wanted[*]-} ]] || get "${wanted[@]}" || echo "setup: going on without ${wanted[*]}" >&2
    needed=() wanted=()
}

use_unpacked
