core_sources += files('block.cpp', 'emulator-queue.c')
