#include "replay/view.h"

#include "base/must.h"

enum { STRIDE = 256 };

static void read_outline(const struct captured_launch *launch, struct outline *outline)
{
    VECTOR(struct source_unit) units = {0};
    VECTOR(struct source_file) headers = {0};
    FOR_EACH (unit, &launch->program->units)
        FOR_EACH (header, &unit->headers)
            *MUST_ADD(&headers) = (struct source_file){
                header->name, (const char *)header->text.data, value_size(&header->text)};
    size_t first_header = 0;
    FOR_EACH (unit, &launch->program->units) {
        if (unit->kind == UNIT_SOURCE)
            *MUST_ADD(&units) = (struct source_unit){
                .main = {"", (const char *)unit->code.data, value_size(&unit->code)},
                .header = unit->headers.count ? &headers.item[first_header] : NULL,
                .headers = unit->headers.count,
                .options = unit->options,
                .extensions = "cl_khr_fp64",
            };
        first_header += unit->headers.count;
    }
    outline_read(outline, units.item, units.count);
    VECTOR_FREE(&units);
    VECTOR_FREE(&headers);
}

const struct kernel_outline *view_outline(const struct captured_launch *launch)
{
    static struct map index;
    static VECTOR(struct outline) outlines;
    uint64_t key = hash_string(launch->program->id, launch->device->name);
    size_t at = must_index(&index, key, outlines.count);
    if (at == outlines.count)
        read_outline(launch, MUST_ADD(&outlines));
    const struct kernel_outline *kernel = outline_find(&outlines.item[at], launch->kernel);
    return kernel && kernel->parameters == launch->arguments.count ? kernel : NULL;
}

struct parameter view_parameter(const struct captured_launch *launch,
                                const struct kernel_outline *outline, size_t argument)
{
    const struct captured_argument *captured = &launch->arguments.item[argument];
    struct parameter parameter = {captured->name, &element_opaque,
                                  captured->qualifiers & CL_KERNEL_ARG_TYPE_CONST};
    if (outline)
        parameter = outline->parameter[argument];
    /* The driver's word is the better, unless the source shows bytes to be cast. */
    TEXT(name);
    text_add(&name, captured->type, strcspn(captured->type, "*"));
    const struct element *named = element_builtin(text_get(&name));
    if (named && (named->size > 1 || !outline))
        parameter.type = named;
    if (captured->kind != ARGUMENT_MEMORY)
        return parameter;
    const struct captured_region *region = &launch->regions.item[captured->region];
    if (region->kind == REGION_IMAGE) {
        const struct element *pixel = element_of_image(&(cl_image_format){
            (cl_channel_order)region->image.order, (cl_channel_type)region->image.data_type});
        parameter.type = pixel->size == region->image.pixel_size ? pixel : &element_opaque;
    }
    return parameter;
}

/* All that the argument can reach. */
static struct view whole_view(const struct captured_launch *launch,
                              const struct kernel_outline *outline, size_t index)
{
    const struct captured_argument *argument = &launch->arguments.item[index];
    const struct captured_region *region = &launch->regions.item[argument->region];
    struct parameter parameter = view_parameter(launch, outline, index);
    size_t base = memory_offset(launch, (size_t)argument->region);
    size_t origin = base + (size_t)argument->offset;
    bool is_whole = region->kind != REGION_BUFFER;
    return (struct view){
        .argument = index,
        .name = parameter.name,
        .type = parameter.type,
        .start = is_whole ? base : origin,
        .end = is_whole ? base + (size_t)region->size : origin + (size_t)argument->size,
        .origin = origin,
        .image = region->kind == REGION_IMAGE ? &region->image : NULL,
        .is_input = parameter.is_const,
    };
}

static bool has_better_claim(const struct view *view, const struct view *rival, size_t offset)
{
    if (view->is_input != rival->is_input)
        return rival->is_input;
    if ((view->origin <= offset) != (rival->origin <= offset))
        return view->origin <= offset;
    return view->origin <= offset ? view->origin > rival->origin : view->origin < rival->origin;
}

/* The view with the best claim to the byte, or NULL. Lowers `*end` to where that may change. */
static const struct view *owner_of(const views_t *claims, size_t offset, size_t *end)
{
    const struct view *best = NULL;
    FOR_EACH (claim, claims) {
        const size_t edges[] = {claim->start, claim->origin, claim->end};
        for (size_t i = 0; i < LENGTH(edges); i++)
            if (edges[i] > offset)
                *end = SMALLER(*end, edges[i]);
        if (claim->start <= offset && offset < claim->end &&
            (!best || has_better_claim(claim, best, offset)))
            best = claim;
    }
    return best;
}

/* A buffer need not end with a whole scalar, and a cast can reach the rest. */
static void split_ragged_ends(views_t *views)
{
    for (size_t i = 0, count = views->count; i < count; i++) {
        struct view rest = views->item[i];
        size_t width = scalar_rows[rest.type->field->scalar].size;
        size_t extra = rest.end > rest.origin ? (rest.end - rest.origin) % width : 0;
        if (!extra || rest.type->fields > 1 || extra > rest.end - rest.start)
            continue;
        rest.start = rest.end - extra;
        rest.type = &element_opaque;
        views->item[i].end = rest.start;
        *MUST_ADD(views) = rest;
    }
}

void views_find(const struct captured_launch *launch, const struct kernel_outline *outline,
                views_t *views)
{
    views_t claims = {0};
    size_t size = memory_size(launch);
    for (size_t i = 0; i < launch->arguments.count; i++)
        if (launch->arguments.item[i].kind == ARGUMENT_MEMORY)
            *MUST_ADD(&claims) = whole_view(launch, outline, i);
    views->count = 0;
    for (size_t start = 0, end; start < size; start = end) {
        end = size;
        const struct view *owner = owner_of(&claims, start, &end);
        struct view *last = views->count ? &views->item[views->count - 1] : NULL;
        if (!owner)
            continue;
        if (!last || last->argument != owner->argument || last->end != start) {
            last = MUST_ADD(views);
            *last = *owner;
            last->start = start;
        }
        last->end = end;
    }
    split_ragged_ends(views);
    VECTOR_FREE(&claims);
}

static int64_t index_at(const struct view *view, size_t offset)
{
    size_t size = view->type->size;
    if (offset >= view->origin)
        return (int64_t)((offset - view->origin) / size);
    return -(int64_t)((view->origin - offset + size - 1) / size);
}

int64_t view_first_index(const struct view *view)
{
    return index_at(view, view->start);
}

size_t view_length(const struct view *view)
{
    if (view->start == view->end)
        return 0;
    return (size_t)(index_at(view, view->end - 1) - view_first_index(view)) + 1;
}

static size_t first_unequal(const uint8_t *one, const uint8_t *other, size_t at, size_t end)
{
    while (end - at >= STRIDE && one[at] == other[at] && !memcmp(one + at, other + at, STRIDE))
        at += STRIDE;
    while (at < end && one[at] == other[at])
        at++;
    return at;
}

/* The last one that starts at or before that offset in the element, or the first. */
static const struct field *field_at(const struct element *type, size_t within)
{
    size_t low = 0;
    for (size_t high = type->fields; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(type->field[middle].offset <= within ? &low : &high) = middle;
    }
    return &type->field[low];
}

bool view_next(const struct view *view, const uint8_t *one, const uint8_t *other, size_t *next,
               struct spot *spot)
{
    for (size_t at = LARGER(*next, view->start); at < view->end; at++) {
        if (one && (at = first_unequal(one, other, at, view->end)) == view->end)
            break;
        int64_t index = index_at(view, at);
        size_t within = at - view->origin - (size_t)index * view->type->size;
        const struct field *field = field_at(view->type, within);
        size_t width = scalar_rows[field->scalar].size;
        if (within < field->offset || within - field->offset >= field->count * width)
            continue;
        size_t into = (within - field->offset) % width;
        if (into > at - view->start || at - into + width > view->end)
            continue;
        *spot = (struct spot){at - into, index, field, (within - field->offset) / width};
        *next = spot->offset + width;
        return true;
    }
    *next = view->end;
    return false;
}
