#include "cli/matrix/report-output.h"

#include <math.h>

#define MOST_TERMS 256

static void add_rows(JsonBuilder *json, const Table *c)
{
    json_array(json, "result");
    for (gsize row = 0; row < c->rows; row++) {
        json_array(json, NULL);
        for (gsize column = 0; column < c->columns; column++)
            json_number(json, NULL, table_get(c, row, column));
        json_builder_end_array(json);
    }
    json_builder_end_array(json);
}

static void add_replay(JsonBuilder *json, const Replay *replay)
{
    if (!replay->found) {
        json_text(json, "replay", NULL);
        return;
    }
    json_object(json, "replay");
    json_count(json, "entries", replay->entries);
    json_flag(json, "fma", replay->order.fused);
    json_flag(json, "flush_to_zero", replay->order.flushes);
    json_flag(json, "tf32", replay->order.tf32);
    json_flag(json, "reversed", replay->order.reversed);
    json_count(json, "partial_sums", MAX(replay->order.lanes, 1));
    json_builder_end_object(json);
}

static void add_histogram(JsonBuilder *json, const SideMeasures *measures)
{
    json_array(json, "histogram");
    for (int bin = 0; bin < ERROR_BINS; bin++) {
        if (measures->histogram[bin] == 0)
            continue;
        json_object(json, NULL);
        json_number(json, "up_to_steps", error_bin_limit(bin));
        json_count(json, "entries", measures->histogram[bin]);
        json_builder_end_object(json);
    }
    json_builder_end_array(json);
}

/* The CPU never goes under the name "gpu". */
static const char *side_key(const MatmulResult *report, MatmulSideId side)
{
    return side == SIDE_CPU                                 ? "cpu"
           : report->sides[side].device->kind == DEVICE_CPU ? "openblas"
                                                            : "gpu";
}

static void add_side(JsonBuilder *json, const MatmulResult *report, MatmulSideId which)
{
    const MatmulSide *side = &report->sides[which];
    const SideMeasures *measures = &report->measures.sides[which];
    json_object(json, side_key(report, which));
    json_device(json, side->device);
    json_text(json, "kernel", side->kernel);
    json_text(json, "remark", side->remark);
    json_number(json, "copy_in_seconds", side->times.copy_in);
    json_number(json, "kernel_seconds", side->times.kernel);
    json_number(json, "copy_out_seconds", side->times.copy_out);
    json_number(json, "relative_error", measures->relative_error);
    json_number(json, "largest_error_steps", measures->largest_steps);
    json_count(json, "closer_entries", measures->closer);
    json_count(json, "beyond_bound", measures->beyond[MODEL_FLUSHING]);
    json_count(json, "nan", measures->nan);
    json_count(json, "infinite", measures->infinite);
    json_count(json, "overflowed", measures->overflowed);
    json_count(json, "underflowed", measures->underflowed);
    add_histogram(json, measures);
    add_replay(json, &side->replay);
    if (MAX(side->c->rows, side->c->columns) <= LARGEST_PRINTED_SIDE)
        add_rows(json, side->c);
    json_builder_end_object(json);
}

static void add_entry(JsonBuilder *json, const MatmulResult *report, const EntryEvidence *evidence)
{
    const char *const names[] = {"exact", "cpu", side_key(report, SIDE_GPU), "a", "b"};
    json_object(json, "entry");
    json_count(json, "row", evidence->row + 1);
    json_count(json, "column", evidence->column + 1);
    json_number(json, "exact", table_get(evidence->terms, report->product.k - 1, TERM_EXACT));
    for (MatmulSideId side = 0; side < SIDE_COUNT; side++)
        json_number(json, side_key(report, side),
                    table_get(report->sides[side].c, evidence->row, evidence->column));
    json_text(json, "explanation", evidence->explanation);
    if (evidence->first_parting == NO_TERM)
        json_text(json, "first_parting", NULL);
    else
        json_count(json, "first_parting", evidence->first_parting + 1);

    json_array(json, "terms");
    gsize first, count = report_shown_terms(evidence, MOST_TERMS, &first);
    for (gsize k = first; k < first + count; k++) {
        json_object(json, NULL);
        json_count(json, "term", k + 1);
        for (TermColumn column = 0; column < TERM_COLUMNS; column++)
            json_number(json, names[column], table_get(evidence->terms, k, column));
        json_builder_end_object(json);
    }
    json_builder_end_object(json_builder_end_array(json));
}

void report_add_json(JsonBuilder *json, const MatmulResult *report, const EntryEvidence *evidence)
{
    static const char *const outcomes[] = {"not-run", "passed", "failed"};
    json_text(json, "verdict", verdict_name(report->verdict));
    json_text(json, "cause", matmul_cause_name(report->cause));
    json_text(json, "sentence", report->sentence);
    json_array(json, "details");
    for (guint i = 0; i < report->details->len; i++)
        json_text(json, NULL, report->details->pdata[i]);
    json_builder_end_array(json);

    json_text(json, "type", float_traits(report->product.type)->name);
    json_count(json, "m", report->product.m);
    json_count(json, "n", report->product.n);
    json_count(json, "k", report->product.k);
    json_count(json, "inputs_rounded", report->product.inputs_rounded);
    json_count(json, "differing", report->measures.differing);
    MatmulSideId closer = matmul_closer_side(report);
    json_text(json, "closer", closer == SIDE_COUNT ? NULL : side_key(report, closer));
    json_text(json, "integer_probe", outcomes[report->integer_probe.outcome]);
    if (report->verdict == VERDICT_LOWER_PRECISION)
        json_text(json, "works_in", float_traits(model_format(report->kept))->name);
    add_side(json, report, SIDE_CPU);
    add_side(json, report, SIDE_GPU);
    if (evidence)
        add_entry(json, report, evidence);
}
