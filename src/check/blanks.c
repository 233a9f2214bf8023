#include "check/blanks.h"

/* Only capture knows which launches are new. Up to here, all may be. */
enum { LIKELY_NEW = 64 };

static uint64_t key_of(int pid, const char *kernel, uint64_t number)
{
    return hash_number(hash_string((uint64_t)pid, kernel), number);
}

static struct byte_range *unwritten_in(struct checker *checker, const struct model_object *root)
{
    struct object_marks *marks = checker_marks(checker, root);
    if (!marks->was_accessed && root->memory.starts_blank)
        marks->unwritten[0] = (struct byte_range){0, root->memory.size};
    marks->was_accessed = true;
    return marks->unwritten;
}

/* If there is no room for both ends of a range, the later counts as written. */
static void take_out(struct byte_range *unwritten, const struct access *written)
{
    struct byte_range left[UNWRITTEN_RANGES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < UNWRITTEN_RANGES; i++) {
        const struct byte_range parts[] = {
            {unwritten[i].start, SMALLER(unwritten[i].end, written->start)},
            {LARGER(unwritten[i].start, written->end), unwritten[i].end},
        };
        for (size_t k = 0; k < LENGTH(parts); k++)
            if (parts[k].start < parts[k].end && count < UNWRITTEN_RANGES)
                left[count++] = parts[k];
    }
    memcpy(unwritten, left, sizeof left);
}

static void keep_blanks(struct blanks *blanks, struct checker *checker, uint64_t key)
{
    const struct process *process = checker->model->process;
    launch_blanks_t found = {0};
    FOR_EACH (access, &checker->hazards.accesses) {
        const struct model_object *root = access_root(access);
        const struct byte_range *unwritten = unwritten_in(checker, root);
        for (size_t i = 0; i < UNWRITTEN_RANGES && !access->must_write; i++) {
            uint64_t start = LARGER(unwritten[i].start, access->start);
            uint64_t end = SMALLER(unwritten[i].end, access->end);
            if (start < end)
                *MUST_ADD(&found) = (struct blank){(size_t)access->argument,
                                                   {start - access->start, end - access->start},
                                                   site_of(process, root->life.created_by)};
        }
    }
    if (!found.count)
        return;
    must(map_put(&blanks->index, key, (uint32_t)blanks->by_launch.count));
    *MUST_ADD(&blanks->by_launch) = found;
}

/* Capture counts a launch as its call begins, and the checker as it ends, so that with several
 * threads their numbers may not agree. */
static void take_launch(struct blanks *blanks, struct checker *checker,
                        const struct open_call *open)
{
    struct model *model = checker->model;
    const char *kernel = process_kernel_name(model->process, open);
    int pid = model->process->who.pid;
    uint64_t number = checker->hazards.launch;
    uint32_t thread = map_get(&blanks->threads, key_of(pid, kernel, 0));
    if (thread != (uint32_t)open->thread)
        must(map_put(&blanks->threads, key_of(pid, kernel, 0),
                     thread == MAP_NONE ? (uint32_t)open->thread : 0));
    if (!hazards_are_in_doubt(model) && !order_latest_is_held(&model->order) &&
        !model->has_image_of_buffer && model_sees_all(model, TYPE_MEM) &&
        !model->unseen.argument_setter &&
        launch_list_has(blanks->wanted, kernel, number, number <= LIKELY_NEW))
        keep_blanks(blanks, checker, key_of(pid, kernel, number));
}

void blanks_take_command(struct blanks *blanks, struct checker *checker,
                         const struct open_call *open)
{
    if (!blanks->wanted)
        return;
    if (checker->hazards.launch)
        take_launch(blanks, checker, open);
    FOR_EACH (access, &checker->hazards.accesses)
        if (access->may_write)
            take_out(unwritten_in(checker, access_root(access)), access);
}

const launch_blanks_t *blanks_of(const struct blanks *blanks, int pid, const char *kernel,
                                 uint64_t number)
{
    static const launch_blanks_t none;
    uint32_t at = map_get(&blanks->index, key_of(pid, kernel, number));
    return at != MAP_NONE && map_get(&blanks->threads, key_of(pid, kernel, 0))
               ? &blanks->by_launch.item[at]
               : &none;
}

void blanks_free(struct blanks *blanks)
{
    FOR_EACH (each, &blanks->by_launch)
        VECTOR_FREE(each);
    VECTOR_FREE(&blanks->by_launch);
    map_free(&blanks->index);
    map_free(&blanks->threads);
}
