/* The mock's configuration, start-up and table. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mock.h"

struct mock_object mock_platforms[MOCK_PLATFORMS], mock_devices[MOCK_DEVICES];
unsigned mock_device_count;

static char words[64][256];
static union api_table functions, second_table;
static struct {
    union api_table table;
    uintptr_t after[4];
} published;
static const union api_table *table = &published.table;
static bool came_late;
static pthread_t opener;

const char *mock_word(const char *key, const char *otherwise)
{
    size_t size = strlen(key);
    for (size_t i = 0; *words[i]; i++)
        if (strncmp(words[i], key, size) == 0 && (!words[i][size] || words[i][size] == '='))
            return words[i] + size + (words[i][size] == '=');
    return otherwise;
}

unsigned mock_number(const char *key, unsigned otherwise)
{
    const char *text = mock_word(key, NULL);
    return text ? (unsigned)strtoul(text, NULL, 0) : otherwise;
}

void mock_log(const char *key, const char *line)
{
    FILE *file = mock_word(key, NULL) ? fopen(mock_word(key, ""), "ae") : NULL;
    if (!file)
        return;
    fprintf(file, "%s\n", line);
    fclose(file);
}

static void sign_and_await(const char *sign, const char *awaited)
{
    FILE *file = sign ? fopen(sign, "we") : NULL;
    if (file)
        fclose(file);
    while (access(awaited, F_OK) != 0)
        sleep_ns(MILLISECOND);
}

void mock_misbehave(const char *when)
{
    const char *how = mock_word(when, NULL);
    if (!how || access(mock_word("if", "."), F_OK) != 0)
        return;
    if (strcmp(how, "await") == 0) {
        sign_and_await("asked", "go");
        return;
    }
    if (strcmp(how, "nap") == 0) {
        sleep_ns(10 * MILLISECOND);
        return;
    }
    if (strcmp(how, "exit") == 0)
        exit(3);
    while (strcmp(how, "hang") == 0)
        pause();
    int signal_number = !strcmp(how, "segv") ? SIGSEGV : !strcmp(how, "kill") ? SIGKILL : SIGABRT;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void mock_adopt(struct mock_object *object, const struct mock_object *parent)
{
    object->table = second_table.clRetainContext ? &second_table : table;
    object->data = parent->data;
}

static void shape_table(void)
{
    static const int not_code = 1;
    const char *icd2 = mock_word("icd2", NULL);
    unsigned slots = mock_number("slots", API_SLOTS);
    published.table = functions;
    for (size_t i = slots; i < API_SLOTS; i++)
        memcpy(&published.table.slot[i], &(uintptr_t){i % 2 ? 0x10 : (uintptr_t)&not_code},
               sizeof(uintptr_t));
    published.table.slot[mock_number("hole", 0)] = NULL;
    const char *bound = mock_word("bound", NULL);
    if (bound)
        published.table.slot[api_find(bound)] =
            API_FUNCTION(api_function, dlsym(RTLD_DEFAULT, bound));
    if (icd2) {
        /* The classic table is not promised to work. */
        memset(&published.table, 0, sizeof published.table);
        memcpy(&published.table.slot[API_clGetPlatformIDs], &(uintptr_t){API_ICD2_TAG},
               sizeof(uintptr_t));
        published.table.slot[API_clUnloadCompiler] = *icd2 ? NULL : published.table.slot[0];
    }
    if (mock_word("two_tables", NULL))
        second_table = published.table;
    if (mock_word("edge", NULL)) {
        size_t page = (size_t)getpagesize();
        api_function *pages =
            mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        api_function *end = pages + page / sizeof *pages;
        mprotect(end, page, PROT_NONE);
        table = memcpy(end - slots, &published.table, slots * sizeof *end);
    }
}

static void meet_others(void)
{
    const char *rival = mock_word("rival", NULL);
    const char *mark = mock_word("sets", rival);
    if (rival && getenv(rival))
        abort();
    came_late = getenv(mock_word("after", "MOCK_NOTHING"));
    if (mark)
        setenv(mark, "1", 1);
}

static void *misbehave_later(void *unused)
{
    sleep_ns(500 * MILLISECOND);
    mock_misbehave("later");
    return unused;
}

__attribute__((constructor)) static void open_mock(void)
{
    Dl_info self;
    char path[4096];
    dladdr(words, &self);
    snprintf(path, sizeof path, "%s.conf", self.dli_fname);
    FILE *file = fopen(path, "re");
    for (size_t i = 0; file && i + 1 < LENGTH(words) && fscanf(file, "%255s", words[i]) == 1;)
        i++;
    if (file)
        fclose(file);
    mock_log("log", getenv("OCLMUX_IN_TRIAL") ? "trial" : "program");
    opener = pthread_self();
    if (mock_word("chatter", NULL) && puts("chatter") >= 0)
        fflush(stdout);
    meet_others();
    mock_misbehave("open");
    if (mock_word("later", NULL))
        pthread_create(&(pthread_t){0}, NULL, misbehave_later, NULL);
    mock_fill(&functions);
    shape_table();
    unsigned gpus = mock_number("gpus", 0);
    mock_device_count = gpus + mock_number("cpus", !gpus);
    for (unsigned i = 0; i < MOCK_DEVICES; i++)
        mock_devices[i] = (struct mock_object){
            table, NULL, i < gpus ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, i};
    for (unsigned i = 0; i < MOCK_PLATFORMS; i++)
        mock_platforms[i] = (struct mock_object){table, NULL, 0, i};
}

/* As hwloc's plug-in does under PoCL. From a thread, it passes one of the driver's own objects. */
static void *call_the_loader(void *device)
{
    cl_uint count = 0;
    const union api_table loader = {
        .clGetPlatformIDs = API_FUNCTION(__typeof__(loader.clGetPlatformIDs),
                                         dlsym(RTLD_DEFAULT, "clGetPlatformIDs")),
        .clRetainDevice =
            API_FUNCTION(__typeof__(loader.clRetainDevice), dlsym(RTLD_DEFAULT, "clRetainDevice")),
    };
    if ((device ? loader.clRetainDevice(device)
                : loader.clGetPlatformIDs(0, NULL, &count) - CL_PLATFORM_NOT_FOUND_KHR) != 0)
        abort();
    return NULL;
}

static void start_runtime(void)
{
    const char *reenter = mock_word("reenter", NULL);
    pthread_t thread;
    mock_misbehave("query");
    if (mock_word("own_thread", NULL) && !pthread_equal(opener, pthread_self()))
        abort();
    if (mock_word("delay", NULL))
        sleep_ns(mock_number("delay", 0) * MILLISECOND);
    if (mock_word("dlopen", NULL))
        dlopen(mock_word("dlopen", ""), RTLD_LAZY);
    if (reenter && !*reenter)
        call_the_loader(NULL);
    else if (reenter && pthread_create(&thread, NULL, call_the_loader, mock_devices) == 0)
        pthread_join(thread, NULL);
    /* A driver that waits for its neighbour proves that the two were asked at once. */
    sign_and_await(mock_word("signs", NULL), mock_word("awaits", "."));
}

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *found)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_runtime);
    if (mock_word("error", NULL))
        return (cl_int)mock_number("error", 0);
    cl_uint count = came_late ? 0 : mock_number("platforms", 1);
    for (cl_uint i = 0; platforms && i < SMALLER(room, count); i++)
        platforms[i] = (cl_platform_id)&mock_platforms[i];
    if (found)
        *found = count;
    return CL_SUCCESS;
}

/* The second platform lacks clFlush, so that the two differ. */
static void *function_for_platform(cl_platform_id platform, const char *name)
{
    enum api_id id = api_find(name);
    bool lacks = (size_t)id >= API_SLOTS ||
                 (id == API_clFlush && platform == (cl_platform_id)&mock_platforms[1]);
    return lacks ? NULL : API_ADDRESS(functions.slot[id]);
}

static cl_int set_dispatch_data(struct mock_object *platform, const union api_table *data)
{
    platform->data = data;
    return CL_SUCCESS;
}

void *mock_lookup(const char *name)
{
    mock_log("asked", name);
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return API_ADDRESS(list_platforms);
    if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return API_ADDRESS(function_for_platform);
    if (strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return API_ADDRESS(set_dispatch_data);
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return API_ADDRESS(functions.clGetPlatformInfo);
    if (strcmp(name, mock_word("named", "")) == 0)
        return API_ADDRESS(functions.slot[SMALLER((size_t)api_find(name), API_SLOTS - 1)]);
    return mock_extension(name);
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    return mock_lookup(name);
}

/* What `bound=clRetainContext` should lead the loader to. */
EXPORT cl_int clRetainContext(cl_context context)
{
    return functions.clRetainContext(context);
}
