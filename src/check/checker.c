#include "check/checker.h"

struct checker *checker_new(struct findings *findings, struct doubts *doubts, struct model *model)
{
    struct checker *checker = must_have(calloc(1, sizeof *checker));
    checker->findings = findings;
    checker->model = model;
    checker->hazards = (struct hazards){findings, doubts, model};
    return checker;
}

void checker_free(struct checker *checker)
{
    hazards_free(&checker->hazards);
    progress_free(&checker->progress);
    VECTOR_FREE(&checker->marks);
    VECTOR_FREE(&checker->blames);
    VECTOR_FREE(&checker->no_device);
    free(checker);
}

struct finding *checker_accuse(struct checker *checker, enum finding_kind kind,
                               const struct open_call *open, uint64_t variant)
{
    struct process *process = checker->model->process;
    struct finding *finding =
        findings_get(checker->findings, kind, process, open->call.caller, variant);
    *checker_blame(checker, open) = finding;
    checker->unsafe = finding;
    if (finding->count++)
        return NULL;
    finding->call = process_call_text(process, &open->call);
    return finding;
}
