shell_tests += tests/model/models.test
EXTRA_DIST += tests/model/barrier.pml tests/model/blocked.pml \
	tests/model/deadlock.pml tests/model/eventcount.pml \
	tests/model/interruptible.pml tests/model/memory.pml tests/model/put.pml \
	tests/model/wait_record.pml
