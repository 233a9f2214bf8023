#include "layers/scripts/scripts.h"

#include <pthread.h>

#include "base/image.h"
#include "config/environment.h"
#include "layers/generic.h"
#include "layers/module/host.h"
#include "layers/scripts/python.h"

enum { LINES_LIMIT = 1 << 14 };

static const union layer_table *next;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct script_line *lines; /* whose addresses stand for them */
static size_t line_count;
static struct map told;

bool scripts_site(uintptr_t address, struct captured_site *site)
{
    size_t at = (address - (uintptr_t)lines) / sizeof *lines;
    if (!lines || at >= LINES_LIMIT)
        return false;
    *site = (struct captured_site){
        address, lines[at].file, {address - (uint64_t)lines[at].line, MODULE_IS_SCRIPT}};
    return true;
}

static void tell(const struct script_line *line)
{
    struct captured_site site = {0};
    TEXT(data);
    scripts_site((uintptr_t)line, &site);
    text_add(&data, &site.file, sizeof site.file);
    text_str(&data, line->file);
    host.tell(&(struct fact){
        site.address, FACT_MODULE, site.address + 1, {data.size, (const uint8_t *)data.data}});
}

/* NULL if there are too many. */
static const struct script_line *address_of(struct script_line line)
{
    uint64_t key = hash_number((uintptr_t)line.file, (uint64_t)line.line);
    pthread_mutex_lock(&mutex);
    uint32_t at = map_get(&told, key);
    if (at == MAP_NONE && line_count < LINES_LIMIT && map_put(&told, key, (uint32_t)line_count)) {
        at = (uint32_t)line_count++;
        lines[at] = line;
        tell(&lines[at]);
    }
    pthread_mutex_unlock(&mutex);
    return at == MAP_NONE ? NULL : &lines[at];
}

/* Other libraries make many different calls for one line, so their own places say more. */
static bool is_in_pyopencl(uintptr_t address)
{
    static _Thread_local struct image last;
    static _Thread_local bool is_pyopencl;
    if (!image_holds(&last, address))
        is_pyopencl = image_at(address, &last) && strstr(last.path, "/pyopencl/_cl");
    return is_pyopencl;
}

static const void *caller_in_script(const void *caller)
{
    KEEP_ERRNO;
    const struct script_line line =
        is_in_pyopencl((uintptr_t)caller) ? python_line() : (struct script_line){0};
    const struct script_line *address = line.file && line.line > 0 ? address_of(line) : NULL;
    return address ? address : caller;
}

static uint64_t pass(enum api_id id, const uint64_t *word, const void *from)
{
    const void *caller = host.caller();
    const void *native = caller ? caller : from;
    /* Objects are released whenever Python collects them, which is no line's doing. */
    bool is_tidying = api_has_role(&api_calls[id], API_FLAG(ROLE_RELEASE) | API_FLAG(ROLE_FREE));
    host.set_caller(is_tidying ? native : caller_in_script(native));
    uint64_t result = generic_call(next, id, word);
    host.set_caller(caller);
    return result;
}

#define WRAPPED_ROLES ROLES_ALL
#define WRAPPED(id, word, from) pass(id, word, from)
#include "layers/wrappers.def"

/* The child has a recording of its own. */
static void in_child(void)
{
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    told = (struct map){0};
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    if (!env_get(ENV_SCRIPTS) || !python_start() || pthread_atfork(NULL, NULL, in_child) != 0 ||
        !(lines = calloc(LINES_LIMIT, sizeof *lines)))
        return false;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (api_calls[id].count)
            table->slot[id] = wrapper_for(id);
    return true;
}

const struct layer scripts_layer = {.start = start};
