libanalyze_la_SOURCES += \
	src/report/activities.c \
	src/report/advice.c \
	src/report/changes.c \
	src/report/devices.c \
	src/report/filter.c \
	src/report/habits.c \
	src/report/histogram.c \
	src/report/kernels.c \
	src/report/listing.c \
	src/report/phases.c \
	src/report/report.c \
	src/report/timeline.c \
	src/report/totals.c \
	src/report/traffic.c \
	src/report/window.c
