/* A driver that does nothing, and misbehaves on request.
 *
 * Each copy of the library reads words from the file LIBRARY.conf beside it.
 */
/* clang-format off */
/* What it has, with the defaults:
 *   name=mock suffix=MOCK version=3.1 platforms=1 gpus=0 cpus=1 vendor=1 kernel=scale units=1
 *   pci=BUS[,BUS...]  its devices' PCI buses, in hexadecimal
 *   amd_topology      give those in AMD's own way instead, which has no PCI domain
 *   extensions        hand out all known extension functions
 *   offers=FUNCTION   hand out this unknown one
 *   commands=PATCH    cl_khr_command_buffer is revision 0.9.PATCH
 *   no_profiling      refuse queues with profiling
 *   lacks             say that it has no images, pipes, SPIR-V, queues on the device, or SVM
 *   svm=BITS          but for these capabilities
 *   fake_times        give small constants as device times
 * Its table:
 *   icd2[=half]       follow cl_khr_icd 2, or carry only its first tag
 *   hole=SLOT         leave a slot empty
 *   slots=N           end the table there, with garbage after it
 *   edge              with unmapped memory instead
 *   two_tables        give new objects a table at another address
 *   named=FUNCTION    hand out clGetKernelSuggestedLocalWorkSize or another slot under this name
 *   bound=FUNCTION    fill that slot with the process's global function of the name
 * Its faults:
 *   WHEN=HOW          at open, query, devices, later or a call's name: segv, abort, exit, hang, kill;
 *                     or await, which makes the file "asked" and waits for the file "go";
 *                     or nap, which takes 10 ms
 *   CALL=-CODE        a call that has no answer of its own fails with that error
 *   if=FILE           only while that file exists
 *   own_thread        abort unless the first query comes from the thread that opened it
 *   error=CODE        answer the query for platforms with this
 *   rival=VARIABLE    abort in the company of another driver that names the same variable
 *   after=VARIABLE    offer no platform if a driver with sets=VARIABLE was opened before
 * What it tells:
 *   asked=FILE        append the name of each call, and of each function that is looked up
 * When it is opened:
 *   chatter           write a line to stdout
 *   log=FILE          append "trial" or "program"
 * In its first query:
 *   delay=MS          sleep
 *   dlopen=LIBRARY    open a library
 *   reenter[=thread]  call the loader, or have a thread do so
 *   signs=FILE        make a file
 *   awaits=FILE       wait for one
 */
/* clang-format on */
#pragma once

#include "api/calls.h"
#include "base/common.h"

struct mock_object {
    const union api_table *table;
    const union api_table *data;
    cl_device_type type;
    unsigned index;
    cl_command_queue_properties flags;
};

enum { MOCK_PLATFORMS = 4, MOCK_DEVICES = 16 };

extern struct mock_object mock_platforms[MOCK_PLATFORMS], mock_devices[MOCK_DEVICES];
extern unsigned mock_device_count;

/* The value of a word; "" if it has none; `otherwise` if it is absent. */
const char *mock_word(const char *key, const char *otherwise);
unsigned mock_number(const char *key, unsigned otherwise);
/* Appends a line to the file that the word names, if it has that word. */
void mock_log(const char *key, const char *line);
void mock_misbehave(const char *when);
/* The table that new objects carry, given that of their parent. */
void mock_adopt(struct mock_object *object, const struct mock_object *parent);
void *mock_lookup(const char *name);

/* calls.c and answers.c */
void mock_fill(union api_table *table);
void mock_fill_answers(union api_table *table);
void *mock_new_object(const void *parent); /* `parent` may be NULL */
/* Returns the error that the call is to fail with, or CL_SUCCESS. */
cl_int mock_note(enum api_id id);
void *mock_extension(const char *name);

/* A query that all mocks answer: the name of the last call that reached this one. */
enum { MOCK_LAST_CALL = 0x7001 };
const char *mock_last_call(void);
