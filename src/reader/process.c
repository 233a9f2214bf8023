#include "reader/process.h"

#include "base/keep.h"
#include "base/must.h"
#include "format/render.h"

const struct module *process_module(const struct process *process, uint64_t address)
{
    for (size_t i = process->modules.count; i--;)
        if (address >= process->modules.item[i].start && address < process->modules.item[i].end)
            return &process->modules.item[i];
    return NULL;
}

void process_learn_module(struct process *process, const struct fact *fact)
{
    struct module module = {.start = fact->subject, .end = fact->aux};
    size_t size = value_size(&fact->value);
    if (size < sizeof module.file)
        return;
    memcpy(&module.file, fact->value.data, sizeof module.file);
    module.path =
        intern(&process->shelf->names, (const char *)fact->value.data + sizeof module.file,
               size - sizeof module.file);
    const struct module *old = process_module(process, module.start);
    if (!old || old->path != module.path || old->start != module.start)
        *MUST_ADD(&process->modules) = module;
}

const char *process_label(const struct process *process)
{
    const struct identity *who = &process->who;
    if (who->rank < 0)
        return keep_format("%s (pid %d)", who->program, who->pid);
    return keep_format("%s (pid %d, rank %d on %s)", who->program, who->pid, who->rank, who->host);
}

const char *process_handle_text(struct process *process, unsigned type, uint64_t handle)
{
    TEXT(text);
    render_number(&(struct render){&text, &process->objects, false}, type, handle);
    return keep_text(&text);
}

const char *process_call_text(struct process *process, const struct call *call)
{
    TEXT(text);
    render_inputs(&(struct render){&text, &process->objects, false}, call);
    return keep_text(&text);
}
