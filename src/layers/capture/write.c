#include "layers/capture/write.h"

#include <errno.h>

#include "format/encode.h"
#include "layers/capture/file.h"
#include "layers/capture/store.h"

_Static_assert((CAPTURE_LIST_LIMIT + 8) * VARINT_ROOM <= CAPTURE_BLOCK, "a record is one block");

static void add_number(struct text *out, uint64_t number)
{
    uint8_t bytes[VARINT_ROOM];
    text_add(out, bytes, (size_t)(put_number(bytes, number) - bytes));
}

static void add_data(struct text *out, struct value value)
{
    add_number(out, value_size(&value) + 2);
    text_add(out, value.data, value_size(&value));
}

/* With its NUL, so that a reader can use it in place. */
static void add_string(struct text *out, const char *string)
{
    add_data(out, (struct value){strlen(string) + 1, (const uint8_t *)string});
}

static void add_content(struct text *out, struct content content)
{
    add_number(out, content.root);
    add_number(out, content.size);
}

void write_program_start(struct text *out, bool linked, const char *link_options, size_t units)
{
    add_number(out, linked);
    add_string(out, link_options);
    add_number(out, units);
}

void write_unit(struct text *out, const struct captured_unit *unit)
{
    add_number(out, unit->kind);
    add_data(out, unit->code);
    add_string(out, unit->options);
    add_string(out, unit->missing_include);
    add_number(out, unit->headers.count);
    FOR_EACH (header, &unit->headers) {
        add_string(out, header->name);
        add_data(out, header->text);
    }
    add_number(out, unit->constants.count);
    FOR_EACH (constant, &unit->constants) {
        add_number(out, constant->id);
        add_data(out, constant->value);
    }
}

static void add_device(struct text *out, const struct captured_device *device)
{
    add_string(out, device->name);
    add_string(out, device->vendor);
    add_string(out, device->driver_version);
    add_string(out, device->platform);
    add_number(out, device->type);
    add_number(out, device->address_bits);
    add_number(out, device->work_group_limit);
    add_number(out, device->local_memory);
    add_number(out, device->alignment);
}

static void add_region(struct text *out, const struct captured_region *region)
{
    add_number(out, region->kind);
    add_number(out, region->size);
    if (region->kind != REGION_IMAGE)
        return;
    const struct captured_image *image = &region->image;
    add_number(out, image->type);
    add_number(out, image->order);
    add_number(out, image->data_type);
    add_number(out, image->pixel_size);
    add_number(out, image->width);
    add_number(out, image->height);
    add_number(out, image->depth);
    add_number(out, image->layers);
}

static void add_argument(struct text *out, const struct captured_argument *argument)
{
    add_number(out, argument->kind);
    add_string(out, argument->name);
    add_string(out, argument->type);
    add_number(out, argument->address_space);
    add_number(out, argument->access);
    add_number(out, argument->qualifiers);
    if (argument->kind == ARGUMENT_VALUE) {
        add_data(out, argument->value);
    } else if (argument->kind == ARGUMENT_LOCAL) {
        add_number(out, argument->size);
    } else if (argument->kind == ARGUMENT_SAMPLER) {
        add_number(out, argument->sampler.normalized);
        add_number(out, argument->sampler.addressing);
        add_number(out, argument->sampler.filter);
    } else if (argument->kind == ARGUMENT_MEMORY) {
        add_number(out, argument->region);
        add_number(out, argument->offset);
        add_number(out, argument->size);
        add_number(out, argument->flags);
    }
}

static void add_gap(struct text *out, const struct captured_launch *launch)
{
    add_number(out, launch->gap);
    if (launch->gap)
        add_number(out, launch->gap_argument + 1);
}

/* All but the number and the contents, so that a loop's launches share it. */
static void describe(struct text *out, const struct captured_launch *launch, struct content program)
{
    add_string(out, launch->kernel);
    add_number(out, launch->site.address);
    add_string(out, launch->site.module);
    add_number(out, launch->site.file.bias);
    add_number(out, launch->site.file.modified);
    add_device(out, launch->device);
    add_number(out, launch->dimensions);
    add_number(out, launch->has_local);
    for (size_t i = 0; i < launch->dimensions; i++) {
        add_number(out, launch->offset[i]);
        add_number(out, launch->global[i]);
        add_number(out, launch->local[i]);
    }
    add_gap(out, launch);
    if (launch->gap)
        return;
    add_content(out, program);
    add_number(out, launch->regions.count);
    FOR_EACH (region, &launch->regions)
        add_region(out, region);
    add_number(out, launch->arguments.count);
    FOR_EACH (argument, &launch->arguments)
        add_argument(out, argument);
}

static bool finish_record(enum record_kind kind, const struct text *record)
{
    if (record->failed)
        capture_file_stop(ENOMEM);
    else
        store_record(kind, record->data, record->size);
    return capture_file_flush();
}

bool write_launch(const struct captured_launch *launch, struct content program)
{
    TEXT(description);
    TEXT(record);
    describe(&description, launch, program);
    if (description.failed || description.size > CAPTURE_LAUNCH_LIMIT)
        capture_file_stop(ENOMEM);
    add_number(&record, launch->number);
    add_content(&record, store_content(description.data, description.size));
    for (size_t i = 0; !launch->gap && i < launch->regions.count; i++)
        add_number(&record, launch->regions.item[i].before.root);
    if (!finish_record(RECORD_LAUNCH, &record)) {
        capture_file_miss();
        return false;
    }
    return true;
}

void write_outcome(const struct captured_launch *launch)
{
    TEXT(record);
    add_gap(&record, launch);
    if (!launch->gap) {
        add_number(&record, launch->outcome);
        add_number(&record, (uint32_t) - (int64_t)launch->status);
        for (size_t i = 0; launch->outcome == OUTCOME_DONE && i < launch->regions.count; i++)
            add_number(&record, launch->regions.item[i].after.root);
    }
    finish_record(RECORD_OUTCOME, &record);
}
