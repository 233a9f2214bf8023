#include "loader/user_layers.h"

#include <dlfcn.h>

#include "base/file.h"
#include "base/log.h"
#include "discover/discover.h"

typedef cl_int layer_info(cl_layer_info, size_t, void *, size_t *);
typedef cl_int layer_init(cl_uint, const union api_table *, cl_uint *, const union api_table **);
typedef cl_int layer_init_with(cl_uint, const union api_table *, cl_uint *,
                               const union api_table **, const cl_properties *);
typedef cl_int layer_deinit(void);

struct opened {
    void *handle;
    layer_init *init;
    layer_init_with *init_with;
};

struct layer {
    struct layer *inner;
    void *handle;
    layer_deinit *deinit;
    const union api_table *target;
    union api_table table; /* its own entries, and the target's for the rest */
};

static struct layer *outermost;

/* Programs still call OpenCL after this, so each layer is first taken out of the chain. */
static void stop_layers(void)
{
    for (struct layer *layer = outermost; layer; layer = layer->inner) {
        if (!layer->deinit)
            continue;
        for (struct layer *outer = outermost; outer != layer->inner; outer = outer->inner)
            for (size_t i = 0; i < API_SLOTS; i++)
                if (outer->table.slot[i] == layer->table.slot[i])
                    outer->table.slot[i] = layer->target->slot[i];
        layer->deinit();
    }
}

/* Returns NULL, or why the library is no layer. */
static const char *open_layer(const char *library, struct opened *opened)
{
    bool legacy = settings[SETTING_OCL_ICD_FORCE_LEGACY_TERMINATION].number;
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return keep_string(dlerror());
    layer_info *info = API_FUNCTION(layer_info *, dlsym(handle, "clGetLayerInfo"));
    *opened = (struct opened){
        handle, API_FUNCTION(layer_init *, dlsym(handle, "clInitLayer")),
        legacy ? NULL
               : API_FUNCTION(layer_init_with *, dlsym(handle, "clInitLayerWithProperties"))};
    if (!info || (!opened->init && !opened->init_with))
        return "it lacks clGetLayerInfo or clInitLayer";
    cl_layer_api_version version = 0;
    if (info(CL_LAYER_API_VERSION, sizeof version, &version, NULL) != CL_SUCCESS ||
        version != CL_LAYER_API_VERSION_100)
        return keep_format("it has layer API version %u, not 100", version);
    return NULL;
}

const char *user_layers_check(const char *library)
{
    return open_layer(library, &(struct opened){0});
}

/* Returns NULL, or why it does not start. */
static const char *initialise(struct layer *layer, const struct opened *opened)
{
    layer_init_with *init_with = opened->init_with;
    const union api_table *theirs = NULL;
    cl_uint count = 0;
    cl_int error = CL_INVALID_OPERATION;
    if (init_with)
        error = init_with(API_SLOTS, layer->target, &count, &theirs, NULL);
    else if (opened->init)
        error = opened->init(API_SLOTS, layer->target, &count, &theirs);
    if (error != CL_SUCCESS)
        return keep_format("it refused to start, with error %d", error);
    for (size_t i = 0; i < API_SLOTS; i++)
        layer->table.slot[i] =
            theirs && i < count && theirs->slot[i] ? theirs->slot[i] : layer->target->slot[i];
    if (init_with)
        layer->deinit = API_FUNCTION(layer_deinit *, dlsym(layer->handle, "clDeinitLayer"));
    return NULL;
}

static const char *add_layer(const char *library, const union api_table *target)
{
    struct layer *layer = keep_alloc(sizeof *layer);
    if (!layer)
        return "out of memory";
    struct opened opened = {0};
    const char *wrong = open_layer(library, &opened);
    if (wrong)
        return wrong;
    *layer = (struct layer){.inner = outermost, .handle = opened.handle, .target = target};
    for (const struct layer *each = outermost; each; each = each->inner)
        if (each->handle == layer->handle)
            return NULL;
    wrong = initialise(layer, &opened);
    if (!wrong)
        outermost = layer;
    return wrong;
}

const union api_table *user_layers_start(const union api_table *inner)
{
    struct strings libraries = discover_layers();
    for (size_t i = 0; i < libraries.count; i++) {
        if (strcmp(path_name(libraries.item[i]), STANDARD_LAYER_FILE) == 0)
            continue;
        const char *wrong = add_layer(libraries.item[i], outermost ? &outermost->table : inner);
        if (wrong)
            log_problem("skipped layer %s: %s", libraries.item[i], wrong);
        else
            log_debug("layer %s", libraries.item[i]);
    }
    if (!outermost)
        return inner;
    dlerror();
    atexit(stop_layers);
    return &outermost->table;
}
