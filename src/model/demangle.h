/* C++ names, if libstdc++ is installed. */
#pragma once

/* The symbol itself if it is none, or NULL. Otherwise kept. */
const char *demangle(const char *symbol);
