/* The files in which trials are remembered: private to the user and to the node. Without a usable
 * one, nothing is remembered. */
#pragma once

#include "loader/driver.h"

/* The path of the file of this kind and key, or NULL if there is no place for `size` bytes. */
const char *state_path(const char *kind, uint64_t key, size_t size);
/* -1 if `path` is NULL, or anything but the user's own regular file. */
int state_open(const char *path, bool create);
bool state_write(int fd, const void *data, size_t size, off_t at);
/* Locks one byte, until it is unlocked or the process ends. It does not wait. */
bool state_lock(int fd, off_t at);
/* Closing is not enough, as a child that the host forked meanwhile shares the lock. */
void state_unlock(int fd, off_t at);
bool state_is_locked(int fd, off_t at);
/* Keys that change whenever the file does. */
uint64_t state_key_of_file(const struct stat *file);
uint64_t state_key_of_driver(const struct driver *driver);
