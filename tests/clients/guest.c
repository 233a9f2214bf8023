/* Scenes in which the library must leave its host alone. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene.h"

static size_t entries_in(const char *folder)
{
    size_t count = 0;
    DIR *dir = opendir(folder);
    while (readdir(dir))
        count++;
    closedir(dir);
    return count;
}

static uint64_t environment_sum(void)
{
    uint64_t sum = 0;
    for (char **entry = environ; *entry; entry++)
        for (const char *at = *entry; *at; at++)
            sum = sum * 31 + (unsigned char)*at;
    return sum;
}

static volatile sig_atomic_t children_ended;

static void count_child(int signal UNUSED)
{
    children_ended++;
}

static void *do_nothing(void *rig)
{
    return rig;
}

/* What a host could notice. Orphans would come to it too, as to a container's first process. */
SCENE(untouched)
{
    struct sigaction before[NSIG] = {0};
    struct sigaction after;
    sigset_t mask;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, count_child);
    scene_threads(1, do_nothing, NULL); /* A sanitizer starts its own thread with the first. */
    for (int i = 1; i < NSIG; i++)
        sigaction(i, NULL, &before[i]);
    uint64_t environment = environment_sum();
    size_t threads = entries_in("/proc/self/task");
    size_t files = entries_in("/proc/self/fd");
    errno = EDOM;
    struct rig rig = rig_on(0);
    rig_release(&rig);
    REQUIRE(errno == EDOM && !dlerror());
    REQUIRE(environment_sum() == environment);
    /* A joined thread lingers in /proc for a moment. */
    for (int i = 0; i < 1000 && entries_in("/proc/self/task") > threads; i++)
        sleep_ns(MILLISECOND);
    REQUIRE(entries_in("/proc/self/task") <= threads);
    REQUIRE(entries_in("/proc/self/fd") == files + scene_number);
    REQUIRE(!children_ended && waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
    REQUIRE(sigprocmask(SIG_SETMASK, NULL, &mask) == 0 && !sigismember(&mask, SIGTERM));
    for (int i = 1; i < NSIG; i++)
        REQUIRE(sigaction(i, NULL, &after) != 0 || after.sa_handler == before[i].sa_handler);
}

SCENE(own_child)
{
    int status;
    pid_t child = fork();
    if (!child)
        _exit(7);
    rig_platform(0);
    REQUIRE(wait(&status) == child && WEXITSTATUS(status) == 7);
}

SCENE(ignore_children)
{
    signal(SIGCHLD, SIG_IGN);
}

SCENE(open_secret)
{
    REQUIRE(dup2(open("secret", O_WRONLY | O_CREAT, 0600), 77) == 77);
}

SCENE(close_streams)
{
    close(STDIN_FILENO);
    close(STDERR_FILENO);
}

/* As a daemon does; and then the numbers are reused. */
SCENE(close_all)
{
    for (int fd = 3; fd < 1024; fd++)
        close(fd);
    for (unsigned long i = 0; i < scene_number; i++)
        REQUIRE(open("own", O_RDWR | O_CREAT, 0600) >= 0);
}

SCENE(chdir)
{
    REQUIRE(chdir("/") == 0);
}

static void *first_call(void *rig)
{
    cl_uint count = 0;
    OK(clGetPlatformIDs(0, NULL, &count));
    REQUIRE(count == scene_number);
    return rig;
}

SCENE(race)
{
    scene_threads(32, first_call, NULL);
}

static void wait_for(pid_t child)
{
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status) && !WEXITSTATUS(status));
}

/* The scenes after this one play in the child first. */
SCENE(fork)
{
    pid_t child = fork();
    if (child)
        wait_for(child);
}

static void *fork_meanwhile(void *rig)
{
    while (access("asked", F_OK) != 0)
        sleep_ns(MILLISECOND);
    pid_t child = fork();
    if (!child) {
        first_call(rig);
        _exit(0);
    }
    close(creat("forked", 0600));
    wait_for(child);
    return rig;
}

SCENE(fork_during_start)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, fork_meanwhile, NULL) == 0);
    first_call(NULL);
    pthread_join(thread, NULL);
}

static struct rig kept;

static void call_late(void)
{
    OK(clFinish(kept.queue));
    puts("late");
}

SCENE(at_exit)
{
    atexit(call_late);
    kept = rig_on(0);
}

static bool in_destructor;

__attribute__((destructor)) static void call_last(void)
{
    if (in_destructor)
        call_late();
}

SCENE(in_destructor)
{
    in_destructor = true;
    kept = rig_on(0);
}

/* A second loader, by its path. */
SCENE(other_loader)
{
    struct rig rig = rig_on(0);
    void *other = dlopen(scene_text, RTLD_NOW | RTLD_LOCAL);
    cl_uint count = 0;
    REQUIRE(other && dlsym(other, "clFinish") != API_ADDRESS(clFinish));
    OK(API_FUNCTION(__typeof__(&clGetPlatformIDs), dlsym(other, "clGetPlatformIDs"))(0, NULL,
                                                                                     &count));
    OK(API_FUNCTION(__typeof__(&clFinish), dlsym(other, "clFinish"))(rig.queue));
    dlclose(other);
    OK(clFinish(rig.queue));
    rig_release(&rig);
    rig = rig_on(0);
    rig_release(&rig);
}
