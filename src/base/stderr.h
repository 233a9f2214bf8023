/* The standard error that the process had when the library was loaded. Programs close descriptor 2
 * and the number is reused, so what it leads to later may be their data. */
#pragma once

/* Notes what descriptor 2 is now. Without this call, it is always trusted. */
void stderr_note(void);
/* Keeps a copy of it, so that it can be written whatever the program does. The child of a fork
 * gives up the copy of a pipe or a socket, whose reader may be waiting for it to be closed. For one
 * thread at a time. */
void stderr_hold(void);
/* A descriptor that leads there, or -1. */
int stderr_fd(void);
