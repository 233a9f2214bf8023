#include "lib/start.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#include "base/linker.h"
#include "base/stderr.h"
#include "layers/builtin.h"
#include "layers/chain.h"
#include "loader/arrange.h"
#include "loader/devices.h"
#include "loader/loader.h"
#include "loader/lookup.h"
#include "loader/route.h"
#include "loader/routers.h"
#include "loader/shown.h"
#include "loader/user_layers.h"
#include "trial/trial.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static atomic_bool starting, started;
static struct lib_face *_Atomic face;

/* If the process forks while another thread is in here, glibc lets the child run it afresh. */
static void start(void)
{
    const union api_table *entry = &routers_table;
    if (atomic_exchange(&starting, true))
        loader_forget();
    driver_thread = true;
    lookup_start(face->exports);
    if (!env_get(ENV_IN_TRIAL)) {
        config_load(linker_file_of(face->exports), program_invocation_short_name);
        config_start_log();
        loader_gather();
        trial_load_drivers(arrange_needs());
        loader_report();
        entry = user_layers_start(entry);
        entry = builtin_start(&(struct chain_end){.table = entry,
                                                  .slots = API_SLOTS,
                                                  .changes = entry != &routers_table,
                                                  .device_place = devices_place});
    }
    driver_thread = false;
    const struct platform *first = shown_get()->chosen;
    if (entry == &routers_table)
        route_open_shortcuts(first ? first->id : NULL);
    face->entry = entry;
    started = true;
}

const union api_table *lib_start(const void *object, struct lib_face *own_face)
{
    /* While we start, only a driver or a layer can hold an object. It may be calling from a thread
     * of its own that start-up is waiting for. */
    if (driver_thread || (object && starting && !started))
        return &routers_table;
    int error = errno;
    int cancel;
    const void *caller = chain_caller;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    face = own_face;
    pthread_once(&once, start);
    pthread_setcancelstate(cancel, NULL);
    chain_caller = caller;
    errno = error;
    return face->entry;
}

/* hashcat and OpenCV dlopen "libOpenCL.so", a name that a preloaded libOpenCL.so.1 does not answer
 * to. Our run path has a link by that name, and finding ourselves through it teaches the dynamic
 * linker the name. Nothing is loaded. */
__attribute__((constructor)) static void claim_short_name(void)
{
    int error = errno;
    void *handle = dlopen("libOpenCL.so", RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        dlclose(handle);
    dlerror();
    errno = error;
}

/* Before the program can close descriptor 2, or put a file of its own there. */
__attribute__((constructor)) static void note_stderr(void)
{
    KEEP_ERRNO;
    stderr_note();
    if (!setting_is_off(env_get("OCL_TRACE")) && !env_get("OCL_TRACE_FILE"))
        stderr_hold();
}

__attribute__((destructor)) static void finish(void)
{
    if (started)
        chain_finish();
}
