#include "source/outline.h"
#include "support/unit.h"

static const char header[] = "#pragma once\ntypedef short small;\n#include \"types.h\"\n";
static const struct source_file headers[] = {{"types.h", header, sizeof header - 1}};

static const struct kernel_outline *kernel_in(const char *source, const char *options)
{
    static struct outline outline;
    struct source_unit unit = {
        {"", source, strlen(source)}, headers, LENGTH(headers), options, "cl_khr_fp64 cl_khr_icd"};
    outline_free(&outline);
    outline_read(&outline, &unit, 1);
    return outline_find(&outline, "k");
}

/* "NAME/SIZE", and for a struct " OFFSET:SCALARxCOUNT.name" for each field. */
static const char *layout_of(const struct element *type)
{
    TEXT(out);
    text_format(&out, "%s/%zu", type->name, type->size);
    for (const struct field *at = type->field; at < type->field + type->fields && *at->name; at++)
        text_format(&out, " %zu:%sx%zu%s", at->offset, scalar_rows[at->scalar].name, at->count,
                    at->name);
    return keep_text(&out);
}

static const struct {
    const char *source, *options, *layout;
} types[] = {
    {"kernel void k(global float *a) {}", "", "float/4"},
    {"__kernel void k(__global const unsigned long int *restrict a) {}", "", "ulong/8"},
    {"kernel void k(global float3 a[]) {}", "", "float3/16"},
    {"kernel void k(volatile global atomic_uint *a) {}", "", "uint/4"},
    {"kernel void k(global half *a) {}", "", "half/2"},
    {"kernel void k(global mystery *a) {}", "", "unknown type/1"},
    {"kernel void k(global float *global *a) {}", "", "unknown type/1"},
    {"\xef\xbb\xbf#define T \\\r\n int2\r\nkernel void k(global T/* float */*a) {}", "", "int2/8"},
    {"#include \"types.h\"\nkernel void k(global small *a) {}", "", "short/2"},
    {"kernel void k(global T *a) {}", "-w -D T=double4", "double4/32"},
    {"kernel void k(global T *a) {}", "-DT=\"unsigned short\"", "ushort/2"},
    {"#if P == 16\ntypedef half real;\n#elif P == 32 && !defined(Q)\ntypedef float real;\n#else\n"
     "typedef double real;\n#endif\nkernel void k(global real *a) {}",
     "-DP=(1<<5)", "float/4"},
    {"#ifdef cl_khr_fp64\n#define R double\n#else\n#define R float\n#endif\n"
     "kernel void k(global R *a) {}",
     "", "double/8"},
    {"#define JOIN_(a, b) a##b\n#define JOIN(a, b) JOIN_(a, b)\n#define N 8\n#define V JOIN\n"
     "#define K(name, ...) kernel void name(__VA_ARGS__)\nK(k, global V(uint, N) *a, int b) {}",
     "", "uint8/32"},
    {"typedef global float *floats;\nkernel __attribute__((reqd_work_group_size(1, 1, 1)))\n"
     "void k(floats a);\nkernel void k(floats a) {}",
     "", "float/4"},
    {"enum { N = 2, M };\ntypedef struct { char c; float3 v; int n[M], m; } P;\n"
     "kernel void k(global P *a) {}",
     "", "P/48 0:charx1.c 16:floatx3.v 32:intx3.n 44:intx1.m"},
    {"struct in { short s; double d; };\nstruct out { char c; struct in two[2]; };\n"
     "kernel void k(global struct out *a) {}",
     "",
     "struct out/40 0:charx1.c 8:shortx1.two[0].s 16:doublex1.two[0].d 24:shortx1.two[1].s "
     "32:doublex1.two[1].d"},
    {"typedef struct { char c; int i; } __attribute__((packed)) P;\nkernel void k(global P *a) {}",
     "", "P/5 0:charx1.c 1:intx1.i"},
    {"typedef struct __attribute__((aligned(16))) { float f; union { int i; float g; } u; } P;\n"
     "kernel void k(global P *a) {}",
     "", "P/16 0:floatx1.f 4:bytex4.u"},
    {"typedef struct { float f[sizeof(int)]; } P;\nkernel void k(global P *a) {}", "",
     "unknown type/1"},
    {"kernel void k(global uchar *a, int at) { *(global float4 *)(a + at) = 1; }", "", "float/4"},
    {"kernel void k(global void *a) { global char *b = a + 4; ((global double *)&b[8])[0] = 1; }",
     "", "double/8"},
    {"kernel void k(global uchar *a) { *(global float *)a = *(global int *)(a + 4); }", "",
     "unknown type/1"},
    {"kernel void k(global uchar *a) { a[0] = (float)a[1]; }", "", "uchar/1"},
};

START_TEST(arguments_get_their_types)
{
    const struct kernel_outline *kernel = kernel_in(types[_i].source, types[_i].options);
    ck_assert_ptr_nonnull(kernel);
    ck_assert_str_eq(kernel->parameter[0].name, "a");
    ck_assert_str_eq(layout_of(kernel->parameter[0].type), types[_i].layout);
}
END_TEST

static const struct {
    const char *source;
    unsigned traits;
} traits[] = {
    {"float f(float x) { return native_sin(x); }\nkernel void k(int half_size) {}", 0},
    {"float f(float);\nkernel void k() { f(1); }\nfloat f(float x) { return half_exp(x); }",
     TRAIT_FAST_MATH},
    {"#if 0\n#define ADD atomic_add\n#endif\nkernel void k(local double *a) { ADD(a); }",
     TRAIT_LOCAL_MEMORY | TRAIT_DOUBLE},
    {"const sampler_t s = CLK_FILTER_LINEAR;\nkernel void k() { read(s, get_group_id(0)); }",
     TRAIT_LINEAR_FILTER | TRAIT_GROUPS},
};

START_TEST(traits_follow_calls)
{
    ck_assert_uint_eq(kernel_in(traits[_i].source, "")->traits, traits[_i].traits);
}
END_TEST

START_TEST(macros_that_explode_are_given_up)
{
    TEXT(source);
    for (int i = 0; i < 60; i++)
        text_format(&source, "#define M%d M%d M%d\n", i, i + 1, i + 1);
    text_str(&source, "kernel void k(global float *a) { M0 }");
    ck_assert_ptr_null(kernel_in(text_get(&source), ""));
}
END_TEST

START_TEST(damaged_sources_give_sound_layouts)
{
    for (int round = 0; round < 3000; round++) {
        TEXT(source);
        text_str(&source, types[unit_random(LENGTH(types))].source);
        for (uint64_t edits = 1 + unit_random(3); edits; edits--)
            source.data[unit_random(source.size)] = "(){}[];,#*\n\\\" 0"[unit_random(15)];
        const struct kernel_outline *kernel = kernel_in(text_get(&source), "");
        for (size_t i = 0; kernel && i < kernel->parameters; i++) {
            const struct element *type = kernel->parameter[i].type;
            size_t end = 0;
            for (const struct field *at = type->field; at < type->field + type->fields; at++) {
                ck_assert_uint_ge(at->offset, end);
                end = at->offset + at->count * scalar_rows[at->scalar].size;
            }
            ck_assert_msg(end && end <= type->size, "%s", text_get(&source));
        }
    }
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("outline");
    TCase *tests = tcase_create("sources");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, arguments_get_their_types, 0, LENGTH(types));
    tcase_add_loop_test(tests, traits_follow_calls, 0, LENGTH(traits));
    tcase_add_test(tests, macros_that_explode_are_given_up);
    tcase_add_test(tests, damaged_sources_give_sound_layouts);
    suite_add_tcase(suite, tests);
    return suite;
}
