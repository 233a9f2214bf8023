/* The vocabulary of calls.def and extensions.def, and the macros that expand a row.
 *
 * version      symbol version: 12 is OPENCL_1.2
 * result kind  STATUS, ERRCODE (a value, and a last parameter for the status), ADDRESS, NOTHING
 * route        FIRST (the first parameter's driver), EVENTS (the first event's), OWN (the loader)
 * group        enum api_group; role: enum api_role; revision: enum api_revision
 * parameter    (C type, name, meaning), or a P_ shorthand for one or more of them
 *
 * A meaning gives the fields of struct api_param. `count` is the distance to the parameter that
 * holds an array's length.
 */
#pragma once

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define API_IS_NONE                      SHAPE_NONE, TYPE_UINT, 0, 0, 0
#define API_IS_VALUE(type)               SHAPE_VALUE, TYPE_##type, 0, 0, 0
#define API_IS_ARRAY(type, count, item)  SHAPE_ARRAY, TYPE_##type, sizeof(item), count, 0
#define API_IS_FIXED(type, length, item) SHAPE_ARRAY, TYPE_##type, sizeof(item), 0, length
#define API_IS_BYTES(count)              SHAPE_ARRAY, TYPE_BYTES, 1, count, 0
#define API_IS_LIST(type, item)          SHAPE_LIST, TYPE_##type, sizeof(item), 0, 0
#define API_IS_STRING                    SHAPE_STRING, TYPE_TEXT, 1, 0, 0
#define API_IS_SOURCE                    SHAPE_SOURCE, TYPE_TEXT, 1, -1, 0
#define API_IS_NAMES(count)              SHAPE_NAMES, TYPE_TEXT, 1, count, 0
#define API_IS_ERRCODE                   SHAPE_ERRCODE, TYPE_ERROR, 0, 0, 0
#define API_IS_OUT(type, item)           SHAPE_OUT, TYPE_##type, sizeof(item), 0, 1
#define API_IS_OUT_ARRAY(type, n, item)  SHAPE_OUT, TYPE_##type, sizeof(item), n, 0
#define API_IS_FOUND(type, item)         SHAPE_FOUND, TYPE_##type, sizeof(item), -1, 0

#define P_NONE               (void, , NONE)
#define P_PLATFORM           (cl_platform_id, platform, VALUE(PLATFORM))
#define P_DEVICE             (cl_device_id, device, VALUE(DEVICE))
#define P_CONTEXT            (cl_context, context, VALUE(CONTEXT))
#define P_QUEUE              (cl_command_queue, queue, VALUE(QUEUE))
#define P_MEM_AS(name)       (cl_mem, name, VALUE(MEM))
#define P_MEM                P_MEM_AS(mem)
#define P_SAMPLER            (cl_sampler, sampler, VALUE(SAMPLER))
#define P_PROGRAM            (cl_program, program, VALUE(PROGRAM))
#define P_KERNEL             (cl_kernel, kernel, VALUE(KERNEL))
#define P_EVENT              (cl_event, event, VALUE(EVENT))
#define P_COMMANDS           (cl_command_buffer_khr, commands, VALUE(COMMANDS))
#define P_SEMAPHORE          (cl_semaphore_khr, semaphore, VALUE(SEMAPHORE))
#define P_UINT(name)         (cl_uint, name, VALUE(UINT))
#define P_SIZE(name)         (size_t, name, VALUE(SIZE))
#define P_POINTER(type, name) (type, name, VALUE(POINTER))
#define P_PARAM(type)        (type, param, VALUE(NAME))
#define P_BLOCKING           (cl_bool, blocking, VALUE(BOOL))
#define P_MEM_FLAGS          (cl_mem_flags, flags, VALUE(MEM_FLAGS))
#define P_TRIPLE(name)       (const size_t *, name, FIXED(SIZE, 3, size_t))
#define P_PROPERTIES(item)   (const item *, properties, LIST(PROPERTIES, item))
#define P_ERRCODE            (cl_int *, errcode, ERRCODE)
#define P_CALLBACK(type)     P_POINTER(type, callback), P_POINTER(void *, user_data)
#define P_ARRAY(item, name, type) P_UINT(num_##name), (const item *, name, ARRAY(type, -1, item))
#define P_DEVICES            P_ARRAY(cl_device_id, devices, DEVICE)
#define P_MEMS               P_ARRAY(cl_mem, mems, MEM)
#define P_WAIT_EVENT         P_ARRAY(cl_event, wait, EVENT), (cl_event *, event, OUT(EVENT, cl_event))
#define P_RANGE              P_UINT(dims), (const size_t *, offset, ARRAY(SIZE, -1, size_t)), \
                             (const size_t *, global, ARRAY(SIZE, -2, size_t))
#define P_FOUND(item, name, type) P_UINT(room), (item *, name, FOUND(type, item)), \
                             (cl_uint *, found, OUT(UINT, cl_uint))
#define P_ANSWER             P_SIZE(size), (void *, value, FOUND(ANSWER, char)), \
                             (size_t *, size_ret, OUT(UINT, size_t))
#define P_SYNC_POINTS        P_ARRAY(cl_sync_point_khr, after, UINT), \
                             (cl_sync_point_khr *, sync_point, OUT(UINT, cl_sync_point_khr)), \
                             (cl_mutable_command_khr *, handle, OUT(POINTER, void *))

/* API_EACH(m, separator, parameters...) gives m(index, type, name, meaning) for each. */
#define API_EACH(m, s, ...) API_JOIN(API_EACH_, API_COUNT(__VA_ARGS__))(m, s, 0, __VA_ARGS__)
#define API_COUNT(...) API_17TH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define API_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q
#define API_JOIN(a, b) API_JOIN_NOW(a, b)
#define API_JOIN_NOW(a, b) a##b
#define API_OPEN(...) __VA_ARGS__
#define API_APPLY(m, ...) m(__VA_ARGS__)
#define API_COMMA() ,
#define API_BLANK()
#define API_EACH_1(m, s, i, p) API_APPLY(m, i, API_OPEN p)
#define API_EACH_2(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_1(m, s, i + 1, __VA_ARGS__)
#define API_EACH_3(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_2(m, s, i + 1, __VA_ARGS__)
#define API_EACH_4(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_3(m, s, i + 1, __VA_ARGS__)
#define API_EACH_5(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_4(m, s, i + 1, __VA_ARGS__)
#define API_EACH_6(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_5(m, s, i + 1, __VA_ARGS__)
#define API_EACH_7(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_6(m, s, i + 1, __VA_ARGS__)
#define API_EACH_8(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_7(m, s, i + 1, __VA_ARGS__)
#define API_EACH_9(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_8(m, s, i + 1, __VA_ARGS__)
#define API_EACH_10(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_9(m, s, i + 1, __VA_ARGS__)
#define API_EACH_11(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_10(m, s, i + 1, __VA_ARGS__)
#define API_EACH_12(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_11(m, s, i + 1, __VA_ARGS__)
#define API_EACH_13(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_12(m, s, i + 1, __VA_ARGS__)
#define API_EACH_14(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_13(m, s, i + 1, __VA_ARGS__)
#define API_EACH_15(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_14(m, s, i + 1, __VA_ARGS__)
#define API_EACH_16(m, s, i, p, ...) API_APPLY(m, i, API_OPEN p) s() API_EACH_15(m, s, i + 1, __VA_ARGS__)

#define API_DECLARE(i, type, name, meaning) type name
#define API_PASS(i, type, name, meaning) name
#define API_PARAMS(...) API_EACH(API_DECLARE, API_COMMA, __VA_ARGS__)
#define API_ARGS(...) API_EACH(API_PASS, API_COMMA, __VA_ARGS__)

/* `statement`, unless the parameter is P_NONE. */
#define API_IF_NAMED(name, statement) API_SECOND(API_UNNAMED_##name, statement, ~)
#define API_UNNAMED_ ~, (void)0
#define API_SECOND(...) API_SECOND_NOW(__VA_ARGS__)
#define API_SECOND_NOW(a, b, ...) b

/* Returning a callee's result, and failing, for each kind of result. */
#define API_RETURN_STATUS return
#define API_RETURN_ERRCODE return
#define API_RETURN_ADDRESS return
#define API_RETURN_NOTHING
#define API_FAIL_STATUS(code) return (code)
#define API_FAIL_ERRCODE(code) return api_fail(errcode, code)
#define API_FAIL_ADDRESS(code) return NULL
#define API_FAIL_NOTHING(code) return

/* The object whose driver serves the call, or NULL. */
#define API_FIRST(...) API_FIRST_NOW(__VA_ARGS__, ~)
#define API_FIRST_NOW(a, ...) a
#define API_OBJECT_FIRST(...) API_FIRST(API_ARGS(__VA_ARGS__))
#define API_OBJECT_EVENTS(...) (num_events && events ? events[0] : NULL)
#define API_OBJECT_OWN(...) NULL

#define API_TYPE_OF(type) _Generic((type *)0, \
    cl_platform_id *: TYPE_PLATFORM, cl_device_id *: TYPE_DEVICE, cl_context *: TYPE_CONTEXT, \
    cl_command_queue *: TYPE_QUEUE, cl_mem *: TYPE_MEM, cl_sampler *: TYPE_SAMPLER, \
    cl_program *: TYPE_PROGRAM, cl_kernel *: TYPE_KERNEL, cl_event *: TYPE_EVENT, \
    cl_command_buffer_khr *: TYPE_COMMANDS, cl_semaphore_khr *: TYPE_SEMAPHORE, \
    default: TYPE_POINTER)

/* The initialiser of a struct api_call. */
#define API_DESCRIBE_PARAM(i, type, name, meaning) {#name, API_IS_##meaning}
#define API_DESCRIBE(name, version, revision, type, kind, group, role, ...) \
    {#name, version, revision, RESULT_##kind, API_TYPE_OF(type), GROUP_##group, ROLE_##role, \
     API_COUNT(__VA_ARGS__), \
     (const struct api_param[]){API_EACH(API_DESCRIBE_PARAM, API_COMMA, __VA_ARGS__)}}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
