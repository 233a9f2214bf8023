# Turns "VERSION NAME" lines from the call table into a linker version script.
NF == 2 { names[$1] = names[$1] "    " $2 ";\n" }
END {
    for (v = 10; v < 100; v++) {
        if (!(v in names))
            continue
        node = "OPENCL_" int(v / 10) "." v % 10
        printf "%s {\n  global:\n%s%s}%s;\n", node, names[v], parent ? "" : "  local:\n    *;\n", parent
        parent = " " node
    }
}
