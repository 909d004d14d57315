/* Findings about copies that CUDA carries out, but that are too short or go the wrong way. A short
 * one is no fault in itself: it is named when something goes on to read what it left out. */
#include "program/host/host-private.h"

#include <glib/gi18n.h>

typedef enum { SIZE_UNEXPLAINED, SIZE_IN_ELEMENTS, SIZE_OF_POINTER, SIZE_OF_OTHER_TYPE } SizeSlip;

static SizeSlip explain_size(const ProgramRun *run, SourceLine where, guint64 copied, guint64 whole,
                             guint element_bytes)
{
    g_autofree char *code = code_read_statement(&run->evidence, where);
    if (copied * element_bytes == whole && !code_matches(code, "\\bsizeof\\b"))
        return SIZE_IN_ELEMENTS;
    g_auto(GStrv) measured = code_capture_all(code, ", ?sizeof ?\\(? ?(\\w+) ?\\)? ?[,)]");
    if (copied == sizeof(void *) && measured[0] && code_matches(code, "\\b%s ?,", measured[0]))
        return SIZE_OF_POINTER;
    if (element_bytes > sizeof(float) && copied * element_bytes == whole * sizeof(float) &&
        code_matches(code, "\\bsizeof ?\\( ?(float|int) ?\\)"))
        return SIZE_OF_OTHER_TYPE;
    return SIZE_UNEXPLAINED;
}

static Finding describe_short(const char *call, guint64 copied, const KnownAllocation *allocation,
                              SizeSlip slip)
{
    static const char *const fixes[] = {
        [SIZE_UNEXPLAINED] = N_("Use the same size, in bytes, as the allocation does."),
        [SIZE_IN_ELEMENTS] = N_("The size counts bytes, so multiply the number of elements by "
                                "their sizeof."),
        [SIZE_OF_POINTER] = N_("The sizeof of a pointer is 8, whatever it points at. Use the same "
                               "size as the allocation does."),
        [SIZE_OF_OTHER_TYPE] = N_("The sizeof is that of a smaller type than the array has. Use "
                                  "the array’s own type, as in sizeof(double)."),
    };
    g_autofree char *part = text_count(copied), *whole = text_count(allocation->record->bytes);
    return (Finding){
        .kind = FINDING_BAD_COPY,
        .title = g_strdup_printf(_("%s covers only %s of the %s bytes of %s"), call, part, whole,
                                 allocation->label),
        .fix = g_strdup(_(fixes[slip])),
        .array = g_strdup(allocation->name),
    };
}

void find_short_copy_back(const ProgramRun *run, const JournalOnHost *record)
{
    const KnownAllocation *allocation = known_allocation(&run->evidence, record->array.allocation);
    if (!allocation)
        return;
    SourceLine where = host_locate_act(run, &record->act);
    SizeSlip slip =
        explain_size(run, where, record->bytes, record->array.bytes, record->element_bytes);
    Finding finding = describe_short(record->act.name, record->bytes, allocation, slip);
    finding.severity = slip == SIZE_UNEXPLAINED ? SEVERITY_WARNING : SEVERITY_FAULT;
    finding.detail = g_strdup(_("A kernel wrote more than that. The host goes on to read the rest "
                                "of its array, which still holds what it did before."));
    finding_mention(&finding, host_locate_act(run, &record->other), "%s",
                    _("the host reads what was left out."));
    finding_add_allocation(&finding, allocation);
    finding_file(&run->evidence, finding, where);
}

/* The copy or fill that is all that the host put into an allocation before record `end`, if there
 * is just one such call and it starts at the start. */
static const JournalCopy *find_only_copy(const ProgramRun *run, guint64 allocation, guint end)
{
    const JournalCopy *only = NULL;
    for (guint i = 0; i < end; i++) {
        const JournalRecord *record = run->evidence.records->pdata[i];
        if (record->kind != JOURNAL_COPY || record->copy.to.allocation != allocation)
            continue;
        if (record->copy.to.offset != 0 || (only && only->bytes != record->copy.bytes))
            return NULL;
        only = &record->copy;
    }
    return run->evidence.status.copies <= JOURNAL_LISTED ? only : NULL;
}

/* Puts the finding at `index`, where the fault that follows from it was. */
static void move_last_fault(GPtrArray *findings, guint index)
{
    guint last = 0;
    while (last + 1 < findings->len &&
           ((Finding *)findings->pdata[last + 1])->severity == SEVERITY_FAULT)
        last++;
    if (index < last)
        g_ptr_array_insert(findings, (int)index, g_ptr_array_steal_index(findings, last));
}

static Finding *find_unset_finding(const ProgramRun *run, SourceLine read, const char *name,
                                   guint *index)
{
    for (*index = 0; *index < run->result->findings->len; ++*index) {
        Finding *finding = run->result->findings->pdata[*index];
        if (finding->kind == FINDING_UNSET_VALUE && g_strcmp0(finding->array, name) == 0 &&
            source_line_equal(read, (SourceLine){.file = finding->file, .line = finding->line}))
            return finding;
    }
    return NULL;
}

/* Where the size is plainly a slip, the copy takes the place of the unset value that it leads to.
 */
static void trace_unset_value(const ProgramRun *run, const JournalHazard *unset, guint at)
{
    const KnownAllocation *allocation = known_allocation(&run->evidence, unset->access.allocation);
    const JournalCopy *copy = allocation ? find_only_copy(run, unset->access.allocation, at) : NULL;
    if (!copy || allocation->record->pitch ||
        (guint64)unset->access.offset + unset->access.bytes <= copy->bytes)
        return;
    SourceLine read = evidence_locate_thread(&run->evidence, &unset->other, unset->launch);
    SourceLine where = host_lines_find(run->evidence.lines, &copy->site);
    guint index;
    Finding *effect = find_unset_finding(run, read, allocation->name, &index);
    if (!effect)
        return;
    SizeSlip slip =
        explain_size(run, where, copy->bytes, allocation->record->bytes, unset->access.bytes);
    if (slip == SIZE_UNEXPLAINED && copy->bytes % MAX(unset->access.bytes, 1) == 0) {
        g_autofree char *part = text_count(copy->bytes);
        finding_mention(effect, where, _("%s covers only its first %s bytes."), copy->call, part);
        g_free(effect->fix);
        effect->fix = g_strdup_printf(_("Either %s should cover more, or the kernel should read "
                                        "less. Compare that call’s size with the kernel’s bounds."),
                                      copy->call);
        return;
    }
    g_ptr_array_remove_index(run->result->findings, index);
    if (finding_at(run, FINDING_BAD_COPY, where))
        return;
    g_autofree char *element = access_name_element(&run->evidence, &unset->access);
    Finding finding = describe_short(copy->call, copy->bytes, allocation, slip);
    finding.detail =
        g_strdup(_("The rest holds whatever was there before, and a kernel reads it."));
    finding_mention(&finding, read, _("a kernel reads %s, which was left out."), element);
    finding_add_allocation(&finding, allocation);
    finding_file(&run->evidence, finding, where);
    move_last_fault(run->result->findings, index);
}

/* A copy that fails leaves its target unset, which is no second slip. */
static void drop_effects_of_failure(const ProgramRun *run, const JournalFailure *failure)
{
    SourceLine where = host_lines_find(run->evidence.lines, &failure->site);
    if (!finding_at(run, FINDING_BAD_COPY, where))
        return;
    g_autofree char *code = code_read_statement(&run->evidence, where);
    GPtrArray *findings = run->result->findings;
    for (guint i = findings->len; i-- > 0;) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *name = finding->array ? g_regex_escape_string(finding->array, -1) : NULL;
        if (finding->kind == FINDING_UNSET_VALUE && name && code_matches(code, "\\b%s\\b", name))
            g_ptr_array_remove_index(findings, i);
    }
}

static const JournalOnHost *find_reader(const ProgramRun *run, const JournalOnHost *copy)
{
    guint index = 0;
    for (const JournalOnHost *read; (read = host_next_record(run, HOST_RESULT_MISSED, &index));)
        if (memcmp(&read->act.site, &copy->act.site, sizeof read->act.site) == 0)
            return read;
    return NULL;
}

static void find_lost_result(const ProgramRun *run, const JournalOnHost *record)
{
    const JournalOnHost *read = find_reader(run, record);
    Finding finding = {
        .kind = FINDING_BAD_COPY,
        .severity = read || host_has_reported_failure(run) ? SEVERITY_FAULT : SEVERITY_WARNING,
        .title = g_strdup_printf(_("%s copies to the GPU, over the result in %s"), record->act.name,
                                 host_label_allocation(run, &record->array)),
        .detail = g_strdup_printf(_("Nothing has read what %s wrote there, and the array is never "
                                    "copied back, so the result never reaches the host."),
                                  record->other.name),
        .fix = g_strdup(_("To fetch the result, put the host’s array first and the GPU’s second, "
                          "with cudaMemcpyDeviceToHost.")),
        .array = g_strdup(host_name_allocation(run, &record->array)),
    };
    finding_mention(&finding, host_locate_act(run, &record->other), _("%s writes it."),
                    record->other.name);
    if (read)
        finding_mention(&finding, host_locate_act(run, &read->other), "%s",
                        _("the host reads its own array, which has not changed."));
    finding_file(&run->evidence, finding, host_locate_act(run, &record->act));
}

static void find_wrong_kind(const ProgramRun *run, const JournalOnHost *record)
{
    Finding finding = {
        .kind = FINDING_BAD_COPY,
        .severity = SEVERITY_WARNING,
        .title = g_strdup_printf(_("the direction of %s says that %s is on the host"),
                                 record->act.name, host_label_allocation(run, &record->array)),
        .detail = g_strdup(_("It is on the GPU. The copy went by the pointers, but CUDA does not "
                             "promise that.")),
        .fix = g_strdup(_("The destination comes first, then the source, and the last argument "
                          "must say which of them is on the GPU.")),
        .array = g_strdup(host_name_allocation(run, &record->array)),
    };
    finding_file(&run->evidence, finding, host_locate_act(run, &record->act));
}

void find_in_copies(const ProgramRun *run)
{
    for (guint i = 0; i < run->evidence.records->len; i++) {
        const JournalRecord *record = run->evidence.records->pdata[i];
        if (record->kind == JOURNAL_HAZARD && record->hazard.kind > PTX_WARP_IN_STEP &&
            record->hazard.kind <= PTX_UNSET_RESULT && record->hazard.origin == PTX_FROM_MEMORY)
            trace_unset_value(run, &record->hazard, i);
        else if (record->kind == JOURNAL_FAILURE)
            drop_effects_of_failure(run, &record->failure);
    }
    const JournalOnHost *record;
    for (guint i = 0; (record = host_next_record(run, HOST_RESULT_OVERWRITTEN, &i));)
        find_lost_result(run, record);
    for (guint i = 0; (record = host_next_record(run, HOST_WRONG_KIND, &i));)
        find_wrong_kind(run, record);
}
