shell_tests += \
    tests/hosts/api.test \
    tests/hosts/board.test \
    tests/hosts/coprthr.test \
    tests/hosts/framebuffer.test \
    tests/hosts/oshload.test \
    tests/hosts/private.test \
    tests/hosts/utils.test \
    tests/hosts/waiting.test
EXTRA_DIST += $(addprefix tests/hosts/,.lint-flags actor.c api.c closer.c core.c job.c host.h \
    hosts.sh image.c kernel.c kernel.h order.h painter.c pixel.py runner.c runner.h sleeper.c threads.c)
