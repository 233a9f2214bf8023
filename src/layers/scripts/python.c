#include "layers/scripts/python.h"

#include <dlfcn.h>
#include <pthread.h>

#include "api/table.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/map.h"

enum { CODES_LIMIT = 1 << 16 };

struct py_object;
struct py_thread;

// clang-format off
#define PYTHON(X) \
    X(int, Py_IsInitialized, (void)) \
    X(struct py_thread *, PyGILState_GetThisThreadState, (void)) \
    X(int, PyGILState_Ensure, (void)) \
    X(void, PyGILState_Release, (int)) \
    X(void, PyErr_Fetch, (struct py_object **, struct py_object **, struct py_object **)) \
    X(void, PyErr_Restore, (struct py_object *, struct py_object *, struct py_object *)) \
    X(struct py_object *, PyThreadState_GetFrame, (struct py_thread *)) \
    X(struct py_object *, PyFrame_GetBack, (struct py_object *)) \
    X(struct py_object *, PyFrame_GetCode, (struct py_object *)) \
    X(int, PyFrame_GetLineNumber, (struct py_object *)) \
    X(struct py_object *, PyObject_GetAttrString, (struct py_object *, const char *)) \
    X(const char *, PyUnicode_AsUTF8, (struct py_object *)) \
    X(void, Py_DecRef, (struct py_object *))
// clang-format on

static struct {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a type and a list of them
#define FIELD(type, name, parameters) type(*name) parameters;
    PYTHON(FIELD)
} py;

/* An interpreter may have no lock of its own. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct map by_code; /* of which we keep a reference, so that the address stays theirs */
static VECTOR(const char *) files;
static struct intern names;

bool python_start(void)
{
    bool has_all = true;
#define LOAD(type, name, parameters) \
    py.name = API_FUNCTION(__typeof__(py.name), dlsym(RTLD_DEFAULT, #name)); \
    has_all &= py.name != NULL;
    PYTHON(LOAD)
    dlerror();
    return has_all;
}

/* pyopencl generates code, whose names are in angle brackets, as is that of `python -c`. */
static const char *users_file(const char *name)
{
    bool is_typed = !strcmp(name, "<string>") || !strcmp(name, "<stdin>");
    if (!is_typed && (*name == '<' || strstr(name, "/pyopencl/") || strstr(name, "/pytools/")))
        return NULL;
    const char *path = is_typed ? name : path_absolute(name);
    return intern(&names, path, strlen(path));
}

/* Takes over the reference. */
static const char *file_of(struct py_object *code)
{
    pthread_mutex_lock(&mutex);
    uint32_t at = map_get(&by_code, (uintptr_t)code);
    const char *file = at == MAP_NONE ? NULL : files.item[at];
    bool is_new = at == MAP_NONE && files.count < CODES_LIMIT;
    pthread_mutex_unlock(&mutex);
    if (!is_new) {
        py.Py_DecRef(code);
        return file;
    }
    struct py_object *name = py.PyObject_GetAttrString(code, "co_filename");
    const char *text = name ? py.PyUnicode_AsUTF8(name) : NULL;
    pthread_mutex_lock(&mutex);
    file = text ? users_file(text) : NULL;
    if (VECTOR_PUSH(&files, file))
        map_put(&by_code, (uintptr_t)code, (uint32_t)files.count - 1);
    pthread_mutex_unlock(&mutex);
    py.Py_DecRef(name);
    return file;
}

static struct script_line find_line(struct py_thread *thread)
{
    struct script_line found = {0};
    struct py_object *frame = py.PyThreadState_GetFrame(thread);
    while (frame && !found.file) {
        found.file = file_of(py.PyFrame_GetCode(frame));
        found.line = py.PyFrame_GetLineNumber(frame);
        struct py_object *outer = found.file ? NULL : py.PyFrame_GetBack(frame);
        py.Py_DecRef(frame);
        frame = outer;
    }
    return found;
}

struct script_line python_line(void)
{
    struct py_thread *thread = py.Py_IsInitialized() ? py.PyGILState_GetThisThreadState() : NULL;
    if (!thread)
        return (struct script_line){0};
    int state = py.PyGILState_Ensure();
    struct py_object *type;
    struct py_object *value;
    struct py_object *traceback;
    py.PyErr_Fetch(&type, &value, &traceback);
    const struct script_line found = find_line(thread);
    py.PyErr_Restore(type, value, traceback);
    py.PyGILState_Release(state);
    return found;
}
