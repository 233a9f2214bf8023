/* The layers as a standard OpenCL layer, for a program that brings a loader of its own. */
#include <dlfcn.h>
#include <pthread.h>

#include "base/file.h"
#include "base/linker.h"
#include "base/log.h"
#include "base/stderr.h"
#include "config/config.h"
#include "layers/builtin.h"
#include "layers/chain.h"
#include "layers/module.h"

EXPORT cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target,
                                        cl_uint *count_ret, const cl_icd_dispatch **table_ret,
                                        const cl_properties *properties);

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static const union api_table *_Atomic top; /* NULL until the first loader has come */
static const union api_table *first_target;

static cl_int answer(const void *data, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, data, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param, size_t room, void *value, size_t *size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param == CL_LAYER_API_VERSION)
        return answer(&version, sizeof version, room, value, size_ret);
    if (param == CL_LAYER_NAME)
        return answer(PACKAGE_STRING, sizeof PACKAGE_STRING, room, value, size_ret);
    return CL_INVALID_VALUE;
}

/* The other loader has found and opened its drivers by now. */
static void name_idle_settings(const char *loader)
{
    static const enum setting of_loading[] = {SETTING_VENDOR_PATH, SETTING_DRIVERS,
                                              SETTING_DEVICES,     SETTING_BIND,
                                              SETTING_HIDE_EMPTY,  SETTING_PROBE};
    TEXT(list);
    for (size_t i = 0; i < LENGTH(of_loading); i++)
        if (settings[of_loading[i]].text)
            text_item(&list, ", ", setting_cite(of_loading[i]));
    if (config.ini.vendor_paths.count)
        text_item(&list, ", ", "vendor_path");
    if (list.size)
        log_problem("%s cannot apply: the program finds its drivers by a loader of its own, in %s; "
                    "OCL_ICD_VENDORS can choose them",
                    text_get(&list), loader);
}

/* Our exit handlers may still call into it, so it stays loaded. Returns its file. */
static const char *keep_loaded(const union api_table *target)
{
    const char *file = linker_file_of(API_ADDRESS(target->clGetPlatformInfo));
    if (*file && !dlopen(file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlerror();
    return *file ? file : "the program itself";
}

static const union api_table *start(const union api_table *target, size_t slots)
{
    const char *self = linker_file_of(&top);
    config_load(path_beside(self, "../libOpenCL.so.1"), program_invocation_short_name);
    config_start_log();
    name_idle_settings(keep_loaded(target));
    first_target = target;
    module_file = STANDARD_LAYER_FILE;
    return builtin_start(&(struct chain_end){.table = target, .slots = slots});
}

/* There is one chain, which ends in the first loader. That serves any loader's objects, but each
 * must list its own platforms. */
static const union api_table *for_further_loader(const union api_table *target)
{
    union api_table *table = top == first_target ? NULL : keep_alloc(sizeof *table);
    if (!table)
        return target;
    *table = *top;
    table->clGetPlatformIDs = target->clGetPlatformIDs;
    return table;
}

EXPORT cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                          const cl_icd_dispatch **table_ret)
{
    if (!target || !count_ret || !table_ret || count <= API_clGetPlatformInfo)
        return CL_INVALID_VALUE;
    KEEP_ERRNO;
    const union api_table *theirs = (const union api_table *)target;
    *count_ret = SMALLER(count, API_SLOTS);
    pthread_mutex_lock(&mutex);
    const union api_table *table = top ? for_further_loader(theirs) : start(theirs, *count_ret);
    top = top ? top : table;
    pthread_mutex_unlock(&mutex);
    *table_ret = (const cl_icd_dispatch *)table;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_ret,
                                 const cl_icd_dispatch **table_ret, const cl_properties *properties)
{
    return properties && *properties ? CL_INVALID_PROPERTY
                                     : clInitLayer(count, target, count_ret, table_ret);
}

__attribute__((constructor)) static void note_stderr(void)
{
    KEEP_ERRNO;
    stderr_note();
}

__attribute__((destructor)) static void finish(void)
{
    if (top)
        chain_finish();
}
