oclmux_SOURCES += \
	src/cli/check.c \
	src/cli/chosen.c \
	src/cli/cli.c \
	src/cli/compare.c \
	src/cli/compare_output.c \
	src/cli/diagnose.c \
	src/cli/doctor.c \
	src/cli/export.c \
	src/cli/extract.c \
	src/cli/folders.c \
	src/cli/hangs.c \
	src/cli/inventory.c \
	src/cli/launch.c \
	src/cli/list.c \
	src/cli/live.c \
	src/cli/main.c \
	src/cli/record.c \
	src/cli/report.c \
	src/cli/report_json.c \
	src/cli/report_text.c \
	src/cli/run.c \
	src/cli/sampling.c \
	src/cli/show.c \
	src/cli/signals.c \
	src/cli/stored.c \
	src/cli/trace.c
