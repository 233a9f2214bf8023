#include "check/blanks.h"

static struct object_marks *marks_of(struct checker *checker, const struct model_object *root)
{
    struct object_marks *marks = checker_marks(checker, root);
    if (!marks->was_accessed && root->memory.starts_blank)
        marks->unwritten.range[0] = (struct byte_range){0, root->memory.size};
    marks->was_accessed = true;
    return marks;
}

static void find_blanks(struct checker *checker, const struct access *access,
                        launch_blanks_t *found)
{
    const struct process *process = checker->model->process;
    const struct model_object *root = access_root(access);
    const struct object_marks *marks = marks_of(checker, root);
    const uint64_t name[] = {process->index, root->id.index, root->generation};
    for (size_t i = 0; i < RANGES_KEPT && !root->memory.has_alias; i++) {
        const struct byte_range bytes = byte_range_common(marks->unwritten.range[i], access->bytes);
        if (byte_range_size(bytes))
            *MUST_ADD(found) = (struct blank){(size_t)access->argument,
                                              hash_bytes(0, name, sizeof name),
                                              bytes,
                                              access->bytes.start,
                                              marks->writers,
                                              access->may_write,
                                              site_of(process, root->life.created_by)};
    }
}

static bool writes_blank(const launch_blanks_t *found, const struct access *access)
{
    FOR_EACH (blank, found)
        if (blank->argument == (size_t)access->argument && blank->may_write)
            return true;
    return false;
}

static void keep_blanks(struct blanks *blanks, struct checker *checker, uint64_t key)
{
    launch_blanks_t found = {0};
    FOR_EACH (access, &checker->hazards.accesses)
        find_blanks(checker, access, &found);
    if (!found.count)
        return;
    FOR_EACH (access, &checker->hazards.accesses) {
        struct object_marks *marks = marks_of(checker, access_root(access));
        if (marks->last_writer != key && writes_blank(&found, access)) {
            marks->last_writer = key;
            marks->writers++;
        }
    }
    must(map_put(&blanks->index, key, (uint32_t)blanks->by_launch.count));
    *MUST_ADD(&blanks->by_launch) = found;
}

static bool sees_all_writes(const struct model *model)
{
    return !hazards_are_in_doubt(model) && !order_latest_is_held(&model->order) &&
           model_sees_all(model, TYPE_MEM) && !model->unseen.argument_setter;
}

void blanks_take_command(struct blanks *blanks, struct checker *checker)
{
    if (!blanks->are_wanted)
        return;
    if (checker->hazards.launch_key && sees_all_writes(checker->model)) {
        keep_blanks(blanks, checker, checker->hazards.launch_key);
        return;
    }
    FOR_EACH (access, &checker->hazards.accesses)
        if (access->may_write)
            byte_ranges_remove(&marks_of(checker, access_root(access))->unwritten, access->bytes);
}

const launch_blanks_t *blanks_of(const struct blanks *blanks, uint64_t launch)
{
    static const launch_blanks_t none;
    uint32_t at = launch ? map_get(&blanks->index, launch) : MAP_NONE;
    return at == MAP_NONE ? &none : &blanks->by_launch.item[at];
}

void blanks_free(struct blanks *blanks)
{
    FOR_EACH (each, &blanks->by_launch)
        VECTOR_FREE(each);
    VECTOR_FREE(&blanks->by_launch);
    map_free(&blanks->index);
}
