#include "format/captured.h"

#include <inttypes.h>

/* Each follows "argument N" or "it". */
static const char *const gap_words[GAPS] = {
    [GAP_NONE] = "was captured",
    [GAP_UNSET_ARGUMENT] = "was never set",
    [GAP_UNKNOWN_OBJECT] = "uses an object that was released, or made by an unknown extension",
    [GAP_UNKNOWN_POINTER] = "points outside every SVM and USM allocation",
    [GAP_INNER_POINTERS] = "reaches memory through pointers that are stored in its data",
    [GAP_PIPE] = "is a pipe",
    [GAP_DEVICE_ENQUEUE] = "may enqueue kernels from the device",
    [GAP_SHARED_ATOMICS] = "is SVM with atomics, which the host may change while the kernel runs",
    [GAP_PROGRAM_VARIABLES] = "belongs to a program with global variables",
    [GAP_IMAGE_KIND] = "is an image with mipmaps, samples or planes",
    [GAP_OVERLAP] = "shares its bytes with a memory object of another kind",
    [GAP_UNREADABLE] = "uses memory that the driver would not read back",
    [GAP_DISTURBED] = "was enqueued while another thread used its queue",
    [GAP_NEVER_STARTED] = "waited for an event that failed or never came",
    [GAP_BACKLOG] = "came after too many launches that were waiting for an event",
    [GAP_NO_MEMORY] = "could not be captured for lack of memory",
    [GAP_COMMAND_BUFFER] = "was put in a command buffer",
    [GAP_STOPPED] = "was running when capture stopped",
};

void captured_explain_gap(struct text *text, const struct captured_launch *launch)
{
    if (launch->gap_argument == CAPTURED_NO_ARGUMENT)
        TEXT_LITERAL(text, "it ");
    else
        text_format(text, "argument %" PRIu64 " ", launch->gap_argument);
    text_str(text, gap_words[launch->gap]);
}

void captured_image_extent(const struct captured_image *image, size_t extent[3])
{
    extent[0] = (size_t)image->width;
    extent[1] =
        (size_t)(image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? image->layers : image->height);
    extent[2] = (size_t)(image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? image->layers : image->depth);
}
