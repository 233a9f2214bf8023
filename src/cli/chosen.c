#include "cli/chosen.h"

#include "base/must.h"

void chosen_open(struct chosen *chosen, const char *folder, bool live, const char *list,
                 const struct options *options)
{
    *chosen = (struct chosen){.captures = {.folder = folder, .live = live}, .options = options};
    if (list)
        launch_list_parse(list, &chosen->list);
    MUST_AT(&chosen->matched, chosen->list.count);
    const char *wrong = captures_open(&chosen->captures);
    if (wrong)
        cli_fail(EXIT_FAILURE, "%s: %s", folder, wrong);
}

static bool is_of_chosen_process(const struct chosen *chosen)
{
    const struct captured_process *process = chosen->captures.process;
    const struct options *options = chosen->options;
    return (!options->pid || (uint64_t)process->pid == options->pid) &&
           (!options->one_rank || (uint64_t)process->rank == options->rank) &&
           process->start_wall >= chosen->since;
}

const struct captured_launch *chosen_next(struct chosen *chosen)
{
    for (const struct captured_launch *launch; (launch = captures_next(&chosen->captures));) {
        if (!is_of_chosen_process(chosen) ||
            !launch_list_has(&chosen->list, launch->kernel, launch->number, true))
            continue;
        for (size_t i = 0; i < chosen->list.count; i++)
            chosen->matched.item[i] |=
                launch_term_matches(&chosen->list.term[i], launch->kernel, launch->number);
        return launch;
    }
    return NULL;
}

void chosen_list_unmatched(const struct chosen *chosen, struct strings *lines)
{
    for (size_t i = 0; i < chosen->list.count; i++)
        if (!chosen->matched.item[i] && !chosen->list.term[i].removes &&
            strcmp(chosen->list.term[i].text, "*") != 0)
            strings_add(lines,
                        keep_format("no launch of %s was captured", chosen->list.term[i].text));
}

void chosen_close(struct chosen *chosen)
{
    captures_close(&chosen->captures);
    VECTOR_FREE(&chosen->matched);
}
