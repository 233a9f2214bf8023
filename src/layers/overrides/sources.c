/* OCL_SOURCES: saves each program's source once, and builds the file instead once it is edited. */
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "format/digest.h"
#include "layers/generic.h"
#include "layers/module/host.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
enum { NAME_LIMIT = 48 };

extern const struct layer sources_layer;

struct saved {
    struct attachment attachment;
    struct text stem; /* the file's path without .cl; empty if this program has none */
    bool is_edited;
};

static const union layer_table *next;
static const char *folder;
/* By a warning, or by a source that they may have been built from. */
static atomic_bool binaries_are_explained;

static void warn_once(const char *path)
{
    static atomic_bool has_warned;
    if (!atomic_exchange(&has_warned, true))
        host.warn("OCL_SOURCES: %s: %s; the program goes on", path, strerror(errno));
}

/* Others see the file whole or not at all. Without `replaces`, the first one stays. */
static void publish(const char *path, const struct text *contents, bool replaces)
{
    TEXT(draft);
    text_format(&draft, "%s/.draft-XXXXXX", folder);
    FD(fd) = !draft.failed && folder_make(folder) ? mkostemp(draft.data, O_CLOEXEC) : -1;
    bool done = fd >= 0 && file_write_harmlessly(fd, contents->data, contents->size) &&
                (replaces ? rename : link)(draft.data, path) == 0;
    if (!done && errno != EEXIST)
        warn_once(path);
    if (fd >= 0)
        unlink(draft.data);
}

static void add_plain_name(struct text *out, const char *name, size_t size)
{
    for (size_t i = 0; i < SMALLER(size, NAME_LIMIT); i++) {
        bool is_plain = isascii(name[i]) && (isalnum(name[i]) || name[i] == '_');
        if (is_plain || (i && i + 1 < size && out->size && out->data[out->size - 1] != '-'))
            text_add(out, is_plain ? &name[i] : "-", 1);
    }
}

/* After its first kernel, for people, and its hash, so that it is the same in every run. */
static void add_stem(struct text *out, struct text *source)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *kernel = strstr(text_get(source), "kernel ");
    const char *name = kernel ? strstr(kernel, "void") : NULL;
    name = name ? name + strlen("void") + strspn(name + strlen("void"), " \t\r\n") : "";
    if (!strspn(name, letters))
        name = "program";
    text_format(out, "%s/", folder);
    add_plain_name(out, name, strspn(name, letters));
    text_format(out, "-%016" PRIx64, digest_of(source->data, source->size).low);
}

/* Returns whether there is a file that differs from the source; it is then in `edited`. */
static bool save_or_load(const char *path, const struct text *source, struct text *edited)
{
    if (file_read(path, SOURCE_LIMIT, edited))
        return edited->size != source->size ||
               memcmp(edited->data, source->data, source->size) != 0;
    if (errno == ENOENT)
        publish(path, source, false);
    else
        warn_once(path);
    return false;
}

static struct saved *attach(cl_program program)
{
    return (struct saved *)host.attach(&sources_layer, TYPE_PROGRAM, program, sizeof(struct saved));
}

static bool is_valid_source(cl_uint count, const char **strings)
{
    for (cl_uint i = 0; strings && i < count; i++)
        if (!strings[i])
            return false;
    return strings && count;
}

static cl_program create(cl_context context, cl_uint count, const char **strings,
                         const size_t *lengths, cl_int *errcode)
{
    TEXT(source);
    TEXT(stem);
    TEXT(path);
    TEXT(edited);
    int error = errno;
    if (is_valid_source(count, strings))
        host_join_source(count, strings, lengths, &source);
    if (!source.size || source.failed)
        return next->clCreateProgramWithSource(context, count, strings, lengths, errcode);
    binaries_are_explained = true;
    add_stem(&stem, &source);
    text_format(&path, "%s.cl", text_get(&stem));
    bool is_edited = save_or_load(text_get(&path), &source, &edited);
    const char *text = text_get(&edited);
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    host_mark(is_edited ? "OCL_SOURCES: the source is replaced by %s"
                        : "OCL_SOURCES: the source is in %s",
              text_get(&path));
    errno = error;
    cl_program program =
        is_edited ? next->clCreateProgramWithSource(context, 1, &text, NULL, errcode)
                  : next->clCreateProgramWithSource(context, count, strings, lengths, errcode);
    struct saved *saved = attach(program);
    if (saved) {
        saved->stem.size = 0;
        text_str(&saved->stem, text_get(&stem));
        saved->is_edited = is_edited;
    }
    return program;
}

static void get_binary(cl_program program, size_t index, size_t devices, struct text *binary)
{
    size_t *sizes = calloc(devices, sizeof *sizes);
    char **places = calloc(devices, sizeof *places);
    size_t total = 0;
    bool known = sizes && places &&
                 host.driver->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES,
                                               devices * sizeof *sizes, sizes, NULL) == CL_SUCCESS;
    for (size_t i = 0; known && i < devices; i++)
        total += sizes[i];
    /* Not every driver skips a NULL place, so all are fetched, with ours in front. */
    if (known && total && text_reserve(binary, total)) {
        for (size_t i = 0, at = sizes[index]; i < devices; at += i == index ? 0 : sizes[i], i++)
            places[i] = binary->data + (i == index ? 0 : at);
        if (host.driver->clGetProgramInfo(program, CL_PROGRAM_BINARIES, devices * sizeof *places,
                                          places, NULL) == CL_SUCCESS)
            binary->size = sizes[index];
    }
    free(sizes);
    free(places);
}

static void publish_as(struct text *stem, const char *ending, const struct text *contents)
{
    size_t size = stem->size;
    text_str(stem, ending);
    publish(text_get(stem), contents, true);
    stem->size = size;
}

/* STEM.DEVICE-HASH.options, .log and .bin, where the hash is of the options and the driver. */
static void save_build(cl_program program, struct saved *saved, const char *options,
                       const cl_device_id *devices, size_t index, size_t count)
{
    cl_build_status status = CL_BUILD_NONE;
    TEXT(name);
    TEXT(version);
    TEXT(stem);
    TEXT(contents);
    HOST_ASK(status, clGetProgramBuildInfo, program, devices[index], CL_PROGRAM_BUILD_STATUS);
    if (status == CL_BUILD_NONE ||
        !HOST_ASK_ALL(&name, clGetDeviceInfo, devices[index], CL_DEVICE_NAME) ||
        !HOST_ASK_ALL(&version, clGetDeviceInfo, devices[index], CL_DRIVER_VERSION))
        return;
    text_format(&stem, "%s.", text_get(&saved->stem));
    add_plain_name(&stem, name.data, strlen(name.data));
    text_format(&stem, "-%08" PRIx32, (uint32_t)hash_string(hash_string(0, options), version.data));
    text_format(&contents, "%s.options", text_get(&stem));
    if (!saved->is_edited && file_exists(text_get(&contents)))
        return;
    if (HOST_ASK_ALL(&contents, clGetProgramBuildInfo, program, devices[index],
                     CL_PROGRAM_BUILD_LOG))
        contents.size = strlen(contents.data);
    publish_as(&stem, ".log", &contents);
    contents.size = 0;
    if (status == CL_BUILD_SUCCESS)
        get_binary(program, index, count, &contents);
    publish_as(&stem, ".bin", &contents);
    contents.size = 0;
    text_format(&contents, "%s\n", options);
    publish_as(&stem, ".options", &contents);
}

static void save_builds(cl_program program, const char *options)
{
    KEEP_ERRNO;
    struct saved *saved = (struct saved *)host.find(&sources_layer, TYPE_PROGRAM, program);
    TEXT(devices);
    if (!saved || !saved->stem.size ||
        !HOST_ASK_ALL(&devices, clGetProgramInfo, program, CL_PROGRAM_DEVICES))
        return;
    for (size_t i = 0, count = devices.size / sizeof(cl_device_id); i < count; i++)
        save_build(program, saved, options, (const cl_device_id *)devices.data, i, count);
}

/* The build was made without its callback, as that may release the program. */
static cl_int after_build(cl_program program, const char *options, cl_int status,
                          api_program_notify callback, void *user_data)
{
    if (status != CL_SUCCESS && !api_is_build_failure(status))
        return status;
    save_builds(program, options ? options : "");
    if (callback)
        callback(program, user_data);
    return status;
}

static cl_int build(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                    const char *options, api_program_notify callback, void *user_data)
{
    cl_int status = next->clBuildProgram(program, num_devices, devices, options, NULL,
                                         callback ? NULL : user_data);
    return after_build(program, options, status, callback, user_data);
}

static cl_int compile(cl_program program, cl_uint num_devices, const cl_device_id *devices,
                      const char *options, cl_uint num_headers, const cl_program *headers,
                      const char **header_names, api_program_notify callback, void *user_data)
{
    cl_int status =
        next->clCompileProgram(program, num_devices, devices, options, num_headers, headers,
                               header_names, NULL, callback ? NULL : user_data);
    return after_build(program, options, status, callback, user_data);
}

/* A program of another kind may get the address of one that was saved. */
static uint64_t create_otherwise(enum api_id id, const uint64_t *word)
{
    uint64_t result = generic_call(next, id, word);
    struct saved *saved =
        (struct saved *)host.find(&sources_layer, TYPE_PROGRAM, generic_pointer(result));
    if (saved)
        saved->stem.size = 0;
    if (result && id == API_clCreateProgramWithBinary &&
        !atomic_exchange(&binaries_are_explained, true))
        host.warn(
            "OCL_SOURCES: the program loads a binary, which no edit reaches; if that is from a "
            "cache of its own, clear the cache");
    return result;
}

#define WRAPPED_ROLES (API_FLAG(ROLE_CREATE) | API_FLAG(ROLE_BUILD))
#define WRAPPED(id, word, from) create_otherwise(id, word)
#include "layers/wrappers.def"

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    if (!settings[SETTING_SOURCES].text)
        return false;
    folder = path_absolute(settings[SETTING_SOURCES].text);
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (api_calls[id].result_type == TYPE_PROGRAM)
            table->slot[id] = wrapper_for(id);
    table->clCreateProgramWithSource = create;
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    return true;
}

const struct layer sources_layer = {.start = start};
