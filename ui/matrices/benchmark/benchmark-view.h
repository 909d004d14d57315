#pragma once

#include "matrices/kernel/kernel-panel.h"

/* Runs the ladder on the device in use, and draws it. "closed" asks to go back. */
#define BENCHMARK_TYPE_VIEW (benchmark_view_get_type())
G_DECLARE_FINAL_TYPE(BenchmarkView, benchmark_view, BENCHMARK, VIEW, GtkBox)

/* The page, whose worker it uses, and the panel, whose kernel joins in, must outlive it. */
BenchmarkView *benchmark_view_new(LabPage *page, KernelPanel *kernel);
