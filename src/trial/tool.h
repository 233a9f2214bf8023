/* Drivers for oclmux's own programs, which call them directly. */
#pragma once

/* After config_load: loads them as the library would, and describes their devices. Returns what
 * became of the trial, in words. */
const char *trial_load_for_tool(void);
