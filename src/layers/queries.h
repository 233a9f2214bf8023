/* The queries that we make for the readers of a trace: names, limits and build logs. Each answer is
 * told to the chain. Pass only handles that the driver has just accepted. */
#pragma once

#include "api/cl.h"
#include "base/common.h"

void queries_tell_context(cl_context context);
void queries_tell_all_devices(void);
void queries_tell_image(cl_mem image);
void queries_tell_kernel_name(cl_kernel kernel);
/* For a text trace; readers work the same out from a recording. */
void queries_tell_scalars(cl_kernel kernel);
void queries_tell_kernel_details(cl_kernel kernel);
void queries_tell_kernel_names(cl_program program);
void queries_tell_build_logs(cl_program program, bool failed);
