libanalyze_la_SOURCES += \
	src/report/histogram.c \
	src/report/listing.c \
	src/report/report.c \
	src/report/timeline.c \
	src/report/totals.c
