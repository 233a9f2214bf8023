# The shape of the source, and the docs' agreement with it.
load helpers

# Each folder of src, and the others whose headers it may include. A sub-folder is part of its folder.
declare -gA may_use=(
    [base]=''
    [api]=''
    [config]='base'
    [discover]='config base'
    [loader]='discover config api base'
    [trial]='loader discover config api base'
    [format]='api base'
    [reader]='format api base'
    [layers]='format config api base'
    [model]='reader format api base'
    [check]='model reader format api base'
    [report]='check model reader format api base'
    [source]='api base'
    [replay]='source check model reader format config api base'
    [worker]='replay format trial loader discover config api base'
    [lib]='layers format trial loader discover config api base'
    [cli]='replay report check model reader format trial loader discover config api base'
)

@test "the table has each folder, and no circle" {
    printf '%s\n' "${!may_use[@]}" | sort >listed
    names "$SOURCE/../src" | diff listed -
    for folder in "${!may_use[@]}"; do
        for used in ${may_use[$folder]}; do echo "$folder $used"; done
    done | tsort >/dev/null
}

@test "folders use only what they may" {
    cd "$SOURCE/../src"
    for folder in "${!may_use[@]}"; do
        allowed=$(echo "$folder ${may_use[$folder]}" | tr ' ' '|')
        exits 0,1 grep -roP '#include "\K(\.\./)*\w+(?=/)' "$folder" | exits 1 grep -vE ":($allowed)$"
    done
}

@test "only config reads the environment and ini files, and discover loads nothing" {
    cd "$SOURCE/../src"
    grep -rlE --include='*.c' 'getenv\(|ini\.h' | exits 1 grep -v ^config/
    exits 1 grep -rn 'dlopen(' discover
}

# bats test_tags=plain
@test "the library cannot end or alter its host" {
    nm -D -u "$LIB" |
        exits 1 grep -wE 'exit|_exit|abort|signal|sigaction|setenv|putenv|unsetenv|fork|printf|puts|__assert_fail'
}

@test "every setting is documented" {
    sed -nE 's/^SETTING\((\w+).*/OCL_\1/p; s/^VARIABLE\((\w+).*/\1/p' "$SOURCE/../src/config/settings.def" >variables
    rows=$(grep -c '^[A-Z_]*(' "$SOURCE/../src/config/settings.def")
    wc -l <variables
    prints "$rows"
    for page in "$SOURCE/../docs/settings.md" "$TREE/share/man/man7/oclmux.7"; do
        grep -owFf variables "$page" | sort -u | comm -13 - <(sort variables) | sed "s|$| is not in $page|"
    done
}

# uses FOLDER: "A B" for each file A of it that uses a symbol or the header of its file B. The
# trial's helper stands in for two functions of the C library.
uses() {
    local object name
    find "$BUILT/../src/$1" -name '*.o' | while read -r object; do
        name=${object##*/}
        nm -Pg "$object" | grep -vwE '^(fork|pthread_create)' | sed "s|^|$(basename "${name#*_la-}" .o) |"
    done | awk '$3 == "U" { wants[$1 " " $2] } $3 != "U" { home[$2] = $1 }
        END { for (each in wants) if (split(each, is) && is[2] in home) print is[1], home[is[2]] }'
    grep -roP --include='*.[ch]' "#include \"$1/\\K[\\w/]+(?=\\.h)" "$SOURCE/../src/$1" |
        sed -E 's|.*/(\w+)\.[ch]:(.*/)?|\1 |'
}

# bats test_tags=plain
@test "no folder has a circle of files" {
    uses model | grep -x 'loop update' | uniq
    prints 'loop update'
    for folder in "${!may_use[@]}"; do
        uses "$folder" | tsort >/dev/null
    done
}
