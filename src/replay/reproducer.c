#include "replay/reproducer.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/must.h"
#include "replay/main_text.h"
#include "replay/npy.h"

static const char helpers[] = {
#include "helpers.inc"
};

static const char makefile[] =
    "# make run [DEVICE=part of a device's or platform's name, or its number]\n"
    "CFLAGS ?= -O1 -g\n"
    "LDLIBS ?= -lOpenCL -lm\n"
    "\n"
    "main: main.c helpers.h\n"
    "\t$(CC) $(CPPFLAGS) $(CFLAGS) main.c $(LDFLAGS) $(LDLIBS) -o $@\n"
    "\n"
    "run: main\n"
    "\t./main \"$$DEVICE\"\n"
    "\n"
    ".PHONY: run\n";

/* `head` may be NULL. */
static bool put_file(const char *folder, const char *name, const struct text *head,
                     struct value body)
{
    const char *path = path_join(folder, name);
    int fd = folder_make(path_folder(path))
                 ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)
                 : -1;
    if (fd < 0)
        return false;
    if ((!head || file_write_all(fd, head->data, head->size)) &&
        file_write_all(fd, body.data, value_size(&body)))
        return close(fd) == 0;
    file_close(&fd);
    return false;
}

static bool put_text(const char *folder, const char *name, const char *text, size_t size)
{
    return put_file(folder, name, NULL, (struct value){size, (const uint8_t *)text});
}

static bool put_units(const struct captured_launch *launch, const char *folder)
{
    for (size_t i = 0; i < launch->program->units.count; i++) {
        const struct captured_unit *unit = &launch->program->units.item[i];
        if (!put_file(folder, main_text_unit_file(launch, i), NULL, unit->code))
            return false;
        FOR_EACH (header, &unit->headers)
            if (!put_file(path_join(folder, main_text_header_folder(launch, i)), header->name, NULL,
                          header->text))
                return false;
    }
    return true;
}

static bool put_region(const struct replay *replay, size_t region, const char *folder)
{
    const struct view *view = main_text_view_of(replay, region);
    size_t offset = memory_offset(replay->launch, region);
    size_t size = (size_t)replay->launch->regions.item[region].size;
    bool starts_an_element = view && (view->origin - offset) % view->type->size == 0;
    TEXT(header);
    npy_add_header(&header, starts_an_element ? view->type : &element_opaque,
                   view ? view->image : NULL, size);
    return put_file(folder, main_text_data_file(replay, region, MOMENT_BEFORE), &header,
                    (struct value){size, replay_bytes(&replay->before) + offset}) &&
           (!main_text_region_changed(replay, region) ||
            put_file(folder, main_text_data_file(replay, region, MOMENT_AFTER), &header,
                     (struct value){size, replay_bytes(&replay->after) + offset}));
}

bool reproducer_write(const struct replay *replay, const struct tolerance *tolerance,
                      const char *folder)
{
    TEXT(program);
    main_text_add(&program, replay, tolerance);
    must(!program.failed);
    bool written = put_text(folder, "main.c", program.data, program.size) &&
                   put_text(folder, "helpers.h", helpers, sizeof helpers) &&
                   put_text(folder, "Makefile", makefile, strlen(makefile)) &&
                   put_units(replay->launch, folder);
    for (size_t i = 0; written && i < replay->launch->regions.count; i++)
        written = put_region(replay, i, folder);
    return written;
}
