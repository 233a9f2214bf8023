#include "loader/driver.h"

const struct driver_watcher *driver_watcher;
THREAD_LOCAL bool driver_thread;

uint64_t driver_begin_step(const struct driver *driver)
{
    if (driver_watcher)
        driver_watcher->begin(driver);
    return now_ns();
}

void driver_end_step(struct driver *driver, uint64_t began)
{
    driver->load_ns += now_ns() - began;
    if (driver_watcher)
        driver_watcher->end(driver);
}
