private_PROGRAMS += worker
worker_SOURCES = src/worker/main.c src/worker/objects.c src/worker/program.c src/worker/run.c \
	src/worker/target.c
worker_LDADD = $(oclmux_LDADD)
